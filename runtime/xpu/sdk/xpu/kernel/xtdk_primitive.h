// Kernels include this by name, for the scalar and vector operations.
#ifndef UNWARP_XTDK_PRIMITIVE_H
#define UNWARP_XTDK_PRIMITIVE_H

#include "xtdk_math.h"
#include "xtdk_simd.h"

#endif
