KERNEL void stencil_2d(global const float* restrict in, global float* restrict out, int width,
                       int height, float alpha) {
  index_t x = GLOBAL(0), y = GLOBAL(1);
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
    index_t i = y * width + x;
    out[i] = in[i] + alpha * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width] - 4.0f * in[i]);
  }
}
