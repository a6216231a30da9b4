// Recorded with nvcc against mock_cudart.cpp, which has a twin of each kernel.
#include <cstdio>
#include <cstring>

#include "limits_of_run.h"

__device__ int total;
__constant__ float weights[2];
__device__ const int steps[2] = {1, 2};
__managed__ int rounds;

struct Span {
  float *begin, *end;
};

extern "C" __global__ void weigh(Span span, char offset) {
  float* value = span.begin + threadIdx.x;
  if (value < span.end) *value = *value * weights[threadIdx.x % 2] + offset;
}

template <int factor>
static __global__ void sum_rows(int** rows, size_t width) {
  atomicAdd(&total, factor * rows[threadIdx.x][width - 1] * steps[threadIdx.x]);
  if (threadIdx.x == 0) ++rounds;
}

extern "C" __global__ void count(int* counter) {
  if (!counter) __trap();
  ++*counter;
}

template <class Function>
__global__ void apply(int* value, Function function) {
  *value = function(*value);
}

struct AddHundred {
  __device__ int operator()(int value) const { return value + 100; }
};

extern "C" int rounds_to_run(void);

int main(int argc, char**) {
  float values[COUNT], *first, *second;
  for (int i = 0; i < COUNT; ++i) values[i] = i;
  cudaMalloc(&first, sizeof values);
  cudaMalloc(&second, sizeof values);  // It would start where the first one ends.
  cudaMemcpy(first, values, sizeof values, cudaMemcpyHostToDevice);
  const float chosen[2] = {2, 0.5f};
  cudaMemcpyToSymbol(weights, chosen, sizeof chosen);

  cudaSetDevice(99);
  weigh<<<1, COUNT>>>({first, first + COUNT}, SUM(1, 2));
  std::printf("pending: %d\n", cudaGetLastError());
  weigh<<<1, 4096>>>({first, first + COUNT}, 0);
  std::printf("refused: %d\n", cudaGetLastError());
  cudaFree(second);

  char* pitched;
  size_t pitch;
  cudaMallocPitch(&pitched, &pitch, 3 * sizeof(int), 2);
  int *rows[2] = {(int*)pitched, (int*)(pitched + pitch)}, **table;
  const int row[3] = {5, 6, 7};
  for (int* start : rows) cudaMemcpy(start, row, sizeof row, cudaMemcpyHostToDevice);
  cudaMalloc(&table, sizeof rows);
  cudaMemcpy(table, rows, sizeof rows, cudaMemcpyHostToDevice);
  size_t width = 3;
  void* arguments[] = {&table, &width};
  cudaLaunchKernel((void*)sum_rows<10>, 1, 2, arguments);

  int* counter;
  cudaMallocManaged(&counter, sizeof(int));
  *counter = 0;
  apply<<<1, 1>>>(counter, [=] __device__(int value) { return value + 100; });
  apply<<<1, 1>>>(counter, AddHundred());
  for (int round = 0; round < rounds_to_run(); ++round) count<<<1, 1>>>(counter);
  if (argc > 1) count<<<1, 1>>>(nullptr);
  cudaDeviceSynchronize();
  std::printf("%s: %d %d %d\n", LABEL, *counter, rounds, cudaGetLastError());
}
