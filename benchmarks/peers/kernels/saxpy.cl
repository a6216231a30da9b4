KERNEL void saxpy(int n, float a, global const float* restrict x, global float* restrict y) {
  index_t i = GLOBAL(0);
  if (i < n) y[i] = a * x[i] + y[i];
}
