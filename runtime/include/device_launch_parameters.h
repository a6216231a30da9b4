/* The built-in variables. The fiber scheduler sets them whenever it resumes a CUDA thread. */
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include "vector_types.h"

#ifdef __cplusplus
/* Unlike thread_local, __thread needs no test for an initialiser at each use. */
extern "C" {
extern __thread uint3 threadIdx;
extern __thread uint3 blockIdx;
extern __thread dim3 blockDim;
extern __thread dim3 gridDim;
}

constexpr int warpSize = 32;
#endif

#endif
