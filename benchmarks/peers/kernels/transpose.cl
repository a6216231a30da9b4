#define TILE 32
#define ROWS 8

KERNEL void transpose(global float* restrict out, global const float* restrict in, int width,
                      int height) {
  local float tile[TILE][TILE + 1];
  index_t x = GLOBAL(0);
  index_t y = BLOCK(1) * TILE + THREAD(1);
  for (index_t j = 0; j < TILE; j += ROWS)
    if (x < width && y + j < height) tile[THREAD(1) + j][THREAD(0)] = in[(y + j) * width + x];
  SYNC();
  x = BLOCK(1) * TILE + THREAD(0);
  y = BLOCK(0) * TILE + THREAD(1);
  for (index_t j = 0; j < TILE; j += ROWS)
    if (x < height && y + j < width) out[(y + j) * height + x] = tile[THREAD(0)][THREAD(1) + j];
}
