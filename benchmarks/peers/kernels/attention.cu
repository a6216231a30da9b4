#include <cfloat>

constexpr int HEAD_DIM = 32;
constexpr int TILE = 64;

// One thread for each query, with a running softmax over tiles of keys. blockIdx.y is the head.
__global__ void attention(const float* __restrict__ Q, const float* __restrict__ K,
                          const float* __restrict__ V, float* __restrict__ O, int length,
                          float scale) {
  __shared__ float keys[TILE * HEAD_DIM];
  __shared__ float values[TILE * HEAD_DIM];
  int head = blockIdx.y * length * HEAD_DIM;
  int query = blockIdx.x * blockDim.x + threadIdx.x;

  float q[HEAD_DIM], acc[HEAD_DIM];
  for (int d = 0; d < HEAD_DIM; d++) {
    q[d] = Q[head + query * HEAD_DIM + d] * scale;
    acc[d] = 0.0f;
  }
  float largest = -FLT_MAX, total = 0.0f;

  for (int start = 0; start < length; start += TILE) {
    for (int i = threadIdx.x; i < TILE * HEAD_DIM; i += blockDim.x) {
      keys[i] = K[head + start * HEAD_DIM + i];
      values[i] = V[head + start * HEAD_DIM + i];
    }
    __syncthreads();
    for (int j = 0; j < TILE; j++) {
      float score = 0.0f;
#pragma unroll
      for (int d = 0; d < HEAD_DIM; d++) score += q[d] * keys[j * HEAD_DIM + d];
      float new_largest = fmaxf(largest, score);
      float keep = __expf(largest - new_largest), weight = __expf(score - new_largest);
      total = total * keep + weight;
#pragma unroll
      for (int d = 0; d < HEAD_DIM; d++) acc[d] = acc[d] * keep + weight * values[j * HEAD_DIM + d];
      largest = new_largest;
    }
    __syncthreads();
  }
  for (int d = 0; d < HEAD_DIM; d++) O[head + query * HEAD_DIM + d] = acc[d] / total;
}
