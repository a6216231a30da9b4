// Each block adds up one row. It needs a power of two of threads, and a float of shared memory each.
__global__ void row_sums(const float* matrix, float* sums, int columns) {
  extern __shared__ float partial[];
  const float* row = matrix + blockIdx.x * columns;
  float sum = 0;
  for (int column = threadIdx.x; column < columns; column += blockDim.x) sum += row[column];
  partial[threadIdx.x] = sum;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}
