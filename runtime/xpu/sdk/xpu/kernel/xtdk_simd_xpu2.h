// Kernels include this by name. One header serves both generations.
#ifndef UNWARP_XTDK_SIMD_XPU2_H
#define UNWARP_XTDK_SIMD_XPU2_H

#include "xtdk_simd.h"

#endif
