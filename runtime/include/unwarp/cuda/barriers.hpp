// Block barriers, for kernels that run on fibers.
#ifndef UNWARP_CUDA_BARRIERS_HPP
#define UNWARP_CUDA_BARRIERS_HPP

#include "../fibers.h"

inline void __syncthreads() { unwarp_barrier(0); }
inline int __syncthreads_count(int predicate) { return unwarp_barrier(predicate).agreed; }
inline int __syncthreads_or(int predicate) { return unwarp_barrier(predicate).agreed != 0; }
inline int __syncthreads_and(int predicate) {
  const unwarp_barrier_tally tally = unwarp_barrier(predicate);
  return tally.agreed == tally.arrived;
}

#endif
