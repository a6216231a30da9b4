// An older name.
#ifndef UNWARP_XPU_SIMD_HEADER_H
#define UNWARP_XPU_SIMD_HEADER_H

#include "cluster_simd.h"

#endif
