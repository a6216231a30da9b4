#define BINS 256

KERNEL void histogram(global const uchar* restrict data, int n, global uint* counts) {
  local uint bins[BINS];
  for (index_t b = THREAD(0); b < BINS; b += BLOCK_SIZE(0)) bins[b] = 0;
  SYNC();
  for (index_t i = GLOBAL(0); i < n; i += GRID_THREADS(0)) atomic_add(&bins[data[i]], 1);
  SYNC();
  for (index_t b = THREAD(0); b < BINS; b += BLOCK_SIZE(0)) atomic_add(&counts[b], bins[b]);
}
