// All that a ported kernel needs.
#ifndef UNWARP_DEVICE_HPP
#define UNWARP_DEVICE_HPP

#include "abi.h"
#include "cuda/device_functions.hpp"
#include "lanes.hpp"

#endif
