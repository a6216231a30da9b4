#include "block_sum.h"

inline void add_atomically(volatile global int* bits, float value) {
  int seen = *bits, expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg(bits, expected, as_int(as_float(expected) + value));
  } while (seen != expected);
}

KERNEL void reduce_shuffle(global const float* restrict in, global int* total, int n) {
  local float scratch[BLOCK_X];
  float sum = 0.0f;
  for (index_t i = GLOBAL(0); i < n; i += GRID_THREADS(0)) sum += in[i];
  sum = block_sum(sum, scratch);
  if (THREAD(0) == 0) add_atomically(total, sum);
}
