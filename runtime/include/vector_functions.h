/* make_float3 and its kin. The translator lowers these bodies, so they stay plain. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#ifdef __cplusplus
#define UNWARP_INLINE inline
#else
#define UNWARP_INLINE static __inline__
#endif

#define UNWARP_VECTOR_MAKERS(stem, Element) \
  UNWARP_INLINE stem##1 make_##stem##1(Element x) { \
    stem##1 made = {x}; \
    return made; \
  } \
  UNWARP_INLINE stem##2 make_##stem##2(Element x, Element y) { \
    stem##2 made = {x, y}; \
    return made; \
  } \
  UNWARP_INLINE stem##3 make_##stem##3(Element x, Element y, Element z) { \
    stem##3 made = {x, y, z}; \
    return made; \
  } \
  UNWARP_INLINE stem##4 make_##stem##4(Element x, Element y, Element z, Element w) { \
    stem##4 made = {x, y, z, w}; \
    return made; \
  }

UNWARP_VECTOR_MAKERS(char, signed char)
UNWARP_VECTOR_MAKERS(uchar, unsigned char)
UNWARP_VECTOR_MAKERS(short, short)
UNWARP_VECTOR_MAKERS(ushort, unsigned short)
UNWARP_VECTOR_MAKERS(int, int)
UNWARP_VECTOR_MAKERS(uint, unsigned)
UNWARP_VECTOR_MAKERS(long, long)
UNWARP_VECTOR_MAKERS(ulong, unsigned long)
UNWARP_VECTOR_MAKERS(longlong, long long)
UNWARP_VECTOR_MAKERS(ulonglong, unsigned long long)
UNWARP_VECTOR_MAKERS(float, float)
UNWARP_VECTOR_MAKERS(double, double)

#undef UNWARP_VECTOR_MAKERS

#endif
