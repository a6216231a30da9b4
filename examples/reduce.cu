// Sums a million numbers: shuffles within a warp, shared memory within a block, and one atomic
// for each block.
#include <cstdio>
#include <vector>

constexpr int THREADS = 256;

__device__ long long warp_sum(long long value) {
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance);
  return value;
}

__global__ void sum(const int *values, int count, unsigned long long *total) {
  __shared__ long long of_warp[THREADS / 32];

  // Each thread takes every (grid size)-th value.
  long long own = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    own += values[i];

  own = warp_sum(own);
  if (threadIdx.x % warpSize == 0) of_warp[threadIdx.x / warpSize] = own;
  __syncthreads();

  if (threadIdx.x == 0) {
    long long of_block = 0;
    for (long long part : of_warp) of_block += part;
    atomicAdd(total, of_block);
  }
}

int main() {
  const int count = 1000000;
  std::vector<int> host(count);
  unsigned long long expected = 0, result = 0;
  for (int i = 0; i < count; ++i) expected += host[i] = i % 1000;

  int *values;
  unsigned long long *total;
  cudaMalloc(&values, count * sizeof *values);
  cudaMalloc(&total, sizeof *total);
  cudaMemcpy(values, host.data(), count * sizeof *values, cudaMemcpyHostToDevice);
  cudaMemset(total, 0, sizeof *total);
  sum<<<64, THREADS>>>(values, count, total);
  cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
  cudaFree(values);
  cudaFree(total);

  printf("The sum is %llu, which %s the host\n", result,
         result == expected ? "matches" : "differs from");
  return result != expected;
}
