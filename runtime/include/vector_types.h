/* CUDA's vector types, with its sizes and alignments, and dim3. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

/* Pairs and quadruples are aligned to their size, up to 16 bytes. Triples are not padded. */
#define UNWARP_VECTOR_TYPES(stem, Element, pair_alignment, quad_alignment) \
  typedef struct stem##1 { Element x; } stem##1; \
  typedef struct __align__(pair_alignment) stem##2 { Element x, y; } stem##2; \
  typedef struct stem##3 { Element x, y, z; } stem##3; \
  typedef struct __align__(quad_alignment) stem##4 { Element x, y, z, w; } stem##4;

UNWARP_VECTOR_TYPES(char, signed char, 2, 4)
UNWARP_VECTOR_TYPES(uchar, unsigned char, 2, 4)
UNWARP_VECTOR_TYPES(short, short, 4, 8)
UNWARP_VECTOR_TYPES(ushort, unsigned short, 4, 8)
UNWARP_VECTOR_TYPES(int, int, 8, 16)
UNWARP_VECTOR_TYPES(uint, unsigned, 8, 16)
UNWARP_VECTOR_TYPES(long, long, 16, 16)
UNWARP_VECTOR_TYPES(ulong, unsigned long, 16, 16)
UNWARP_VECTOR_TYPES(longlong, long long, 16, 16)
UNWARP_VECTOR_TYPES(ulonglong, unsigned long long, 16, 16)
UNWARP_VECTOR_TYPES(float, float, 8, 16)
UNWARP_VECTOR_TYPES(double, double, 16, 16)

#undef UNWARP_VECTOR_TYPES

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 extent) : x(extent.x), y(extent.y), z(extent.z) {}
  constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;

#endif
