// All that a kernel which was ported to the XPU needs, on the device and on the host.
#ifndef UNWARP_XPU_HPP
#define UNWARP_XPU_HPP

// Each uses those before it.
// clang-format off
#include "xpu/machine.hpp"
#include "xpu/assumptions.hpp"
#include "xpu/accesses.hpp"
#include "xpu/vectors.hpp"
#include "xpu/atomics.hpp"
#include "xpu/launcher.hpp"
// clang-format on

#endif
