#include "damping.cuh"

__global__ void scale(float* y, const float* x, float a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i];
}

__global__ void look_up(float* sum, const float* table, const int* keys) {
  atomicAdd(sum, damp(table[keys[threadIdx.x]]));
}

void solve(float* x, int n) {
#ifdef WITH_GRAPHS
  cudaGraphLaunch(graph, 0);
  cudaMemset(x, 0, n);
#endif
  cudaFuncSetCacheConfig(scale, cudaFuncCachePreferL1);
  scale<<<1, 32>>>(x, x, 2, n);
  cudaDeviceSynchronize();
}
