#include <cstdio>

struct Pair {
  float scale;
  int shift;
};

__device__ int bias = 3;

__global__ void apply(Pair pair, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = y[i] * pair.scale + 0.1f * (i + pair.shift + bias);
}

__global__ void spare(int* y) { *y = 1; }

int main() {
  float* y;
  cudaMallocManaged(&y, 100 * sizeof(float));
  for (int i = 0; i < 100; ++i) y[i] = 1.f / (i + 1);
  for (int round = 0; round < 2; ++round) apply<<<4, 32>>>({1.5f, 2}, y, 100);
  cudaDeviceSynchronize();
  printf("%.2f\n", y[99]);
}
