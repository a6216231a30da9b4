// The device's clock, which ticks once a nanosecond.
#ifndef UNWARP_CUDA_TIMING_HPP
#define UNWARP_CUDA_TIMING_HPP

#include <time.h>

#include "../fibers.h"

inline long long clock64() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

// CUDA allows a sleep to be as short as zero, and its one use is to let other threads run.
inline void __nanosleep(unsigned) { unwarp_yield(); }

#endif
