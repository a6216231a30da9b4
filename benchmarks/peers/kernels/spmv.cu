// y = A x for a CSR matrix, with one thread for each row.
__global__ void spmv(int rows, const int* __restrict__ offsets, const int* __restrict__ columns,
                     const float* __restrict__ values, const float* __restrict__ x,
                     float* __restrict__ y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    float dot = 0.0f;
    int end = offsets[row + 1];
    for (int j = offsets[row]; j < end; j++) dot += values[j] * x[columns[j]];
    y[row] = dot;
  }
}
