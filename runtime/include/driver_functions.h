/* Makers for the structures that describe pitched memory. */
#ifndef __DRIVER_FUNCTIONS_H__
#define __DRIVER_FUNCTIONS_H__

#include "driver_types.h"
#include "vector_functions.h"

UNWARP_INLINE cudaPitchedPtr make_cudaPitchedPtr(void *start, size_t pitch, size_t width,
                                                 size_t height) {
  cudaPitchedPtr made = {start, pitch, width, height};
  return made;
}

UNWARP_INLINE cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  cudaPos made = {x, y, z};
  return made;
}

UNWARP_INLINE cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  cudaExtent made = {width, height, depth};
  return made;
}

#endif
