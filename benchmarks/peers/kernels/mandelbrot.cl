KERNEL void mandelbrot(global int* escapes, int width, int height, float left, float top,
                       float step, int limit) {
  index_t px = GLOBAL(0), py = GLOBAL(1);
  if (px >= width || py >= height) return;
  float cx = left + (int)px * step, cy = top + (int)py * step;
  float x = 0.0f, y = 0.0f;
  int iteration = 0;
  while (iteration < limit && x * x + y * y <= 4.0f) {
    float next_x = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = next_x;
    iteration++;
  }
  escapes[py * width + px] = iteration;
}
