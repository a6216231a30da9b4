// tally.v1.rec holds this program's launches. Its kernels must keep their names and their results.
#include <cstdio>
#include <cstdlib>
#include <cstring>

__constant__ float gain;
__device__ unsigned total;
__device__ unsigned* where_to_add;

struct Rows {
  float** starts;
  int width;
};

__global__ void amplify(Rows rows, float offset) {
  extern __shared__ float row[];
  row[threadIdx.x] = rows.starts[blockIdx.x][threadIdx.x];
  __syncthreads();
  rows.starts[blockIdx.x][threadIdx.x] = row[rows.width - 1 - threadIdx.x] * gain + offset;
}

template <class Value>
__global__ void tally(const Value* begin, const Value* end) {
  if (begin + threadIdx.x < end) atomicAdd(where_to_add, unsigned(begin[threadIdx.x]));
}

int main(int argc, char** argv) {
  const float values[8] = {1, 2, 3, 4, 5, 6, 7, 8}, chosen_gain = 1.5f;
  float *first, *second, **starts;
  cudaMalloc(&first, sizeof values);
  cudaMalloc(&second, sizeof values);
  float* both[2] = {first, second};
  for (float* row : both) cudaMemcpy(row, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMalloc(&starts, sizeof both);
  cudaMemcpy(starts, both, sizeof both, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(gain, &chosen_gain, sizeof gain);
  void* address;
  cudaGetSymbolAddress(&address, total);
  cudaMemcpyToSymbol(where_to_add, &address, sizeof address);

  for (int round = 0; round < 3; ++round) amplify<<<2, 8, sizeof values>>>({starts, 8}, round);
  tally<<<1, 32>>>(second, second + 8);
  cudaDeviceSynchronize();
  if (argc > 1 && !std::strcmp(argv[1], "crash")) std::abort();
  return argc > 1;
}
