constant int weights[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};

inline index_t clamp_to(int value, int size) { return clamp(value, 0, size - 1); }

KERNEL void blur(global const uchar* restrict in, global uchar* restrict out, int width,
                 int height) {
  index_t x = GLOBAL(0), y = GLOBAL(1);
  if (x >= width || y >= height) return;
  int sum = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      sum += weights[dy + 1][dx + 1] *
             in[clamp_to(y + dy, height) * width + clamp_to(x + dx, width)];
  out[y * width + x] = (sum + 8) / 16;
}
