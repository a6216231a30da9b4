KERNEL void matmul_naive(global const float* A, global const float* B, global float* C, int M,
                         int N, int K) {
  index_t row = GLOBAL(1), col = GLOBAL(0);
  if (row < M && col < N) {
    float sum = 0.0f;
    for (index_t k = 0; k < K; k++) sum += A[row * K + k] * B[k * N + col];
    C[row * N + col] = sum;
  }
}
