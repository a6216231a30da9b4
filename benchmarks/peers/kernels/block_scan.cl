#define THREADS 256

KERNEL void block_scan(global const int* restrict in, global int* restrict out, global int* totals,
                       int n) {
  local int sums[THREADS];
  index_t tid = THREAD(0), i = GLOBAL(0);
  sums[tid] = i < n ? in[i] : 0;
  SYNC();
  for (index_t offset = 1; offset < BLOCK_SIZE(0); offset *= 2) {
    int before = 0;
    if (tid >= offset) before = sums[tid - offset];
    SYNC();
    sums[tid] += before;
    SYNC();
  }
  if (i < n) out[i] = sums[tid];
  if (tid == BLOCK_SIZE(0) - 1) totals[BLOCK(0)] = sums[tid];
}
