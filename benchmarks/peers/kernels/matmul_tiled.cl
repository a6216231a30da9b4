#define TILE 16

KERNEL void matmul_tiled(global const float* restrict A, global const float* restrict B,
                         global float* restrict C, int M, int N, int K) {
  local float As[TILE][TILE];
  local float Bs[TILE][TILE];
  index_t tx = THREAD(0), ty = THREAD(1);
  index_t row = GLOBAL(1), col = GLOBAL(0);
  float sum = 0.0f;
  for (index_t t = 0; t < (K + TILE - 1) / TILE; t++) {
    As[ty][tx] = (row < M && t * TILE + tx < K) ? A[row * K + t * TILE + tx] : 0.0f;
    Bs[ty][tx] = (col < N && t * TILE + ty < K) ? B[(t * TILE + ty) * N + col] : 0.0f;
    SYNC();
#pragma unroll
    for (index_t k = 0; k < TILE; k++) sum += As[ty][k] * Bs[k][tx];
    SYNC();
  }
  if (row < M && col < N) C[row * N + col] = sum;
}
