/* CUDA's qualifiers: annotations for the translator's parser, and plain C++ for the compiler. */
#ifndef UNWARP_HOST_DEFINES_H
#define UNWARP_HOST_DEFINES_H

#ifdef UNWARP_PARSING
#define __global__ __attribute__((annotate("global")))
#define __device__ __attribute__((annotate("device")))
#define __host__ __attribute__((annotate("host")))
#define __shared__ __attribute__((annotate("shared")))
#define __constant__ __attribute__((annotate("constant")))
#define __managed__ __attribute__((annotate("managed")))
#define __launch_bounds__(...) __attribute__((annotate("launch_bounds", __VA_ARGS__)))
#else
#define __global__
#define __device__
#define __host__
/* An OS thread runs one block at a time, and all of that block's fibers. */
#define __shared__ thread_local
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#ifdef __cplusplus
#define __forceinline__ inline
#else
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif

/* Empty, because the standard library also uses this word inside __attribute__((...)). */
#define __noinline__
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

#define CUDARTAPI
#define CUDART_CB

#endif
