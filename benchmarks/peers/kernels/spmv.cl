KERNEL void spmv(int rows, global const int* restrict offsets, global const int* restrict columns,
                 global const float* restrict values, global const float* restrict x,
                 global float* restrict y) {
  index_t row = GLOBAL(0);
  if (row < rows) {
    float dot = 0.0f;
    index_t end = offsets[row + 1];
    for (index_t j = offsets[row]; j < end; j++) dot += values[j] * x[columns[j]];
    y[row] = dot;
  }
}
