#include <cfloat>

#define THREADS 128

// One block for each row.
__global__ void softmax(const float* __restrict__ logits, float* __restrict__ out, int cols) {
  __shared__ float scratch[THREADS];
  int tid = threadIdx.x, row = blockIdx.x;

  float largest = -FLT_MAX;
  for (int c = tid; c < cols; c += THREADS) largest = fmaxf(largest, logits[row * cols + c]);
  scratch[tid] = largest;
  __syncthreads();
  for (int s = THREADS / 2; s > 0; s >>= 1) {
    if (tid < s) scratch[tid] = fmaxf(scratch[tid], scratch[tid + s]);
    __syncthreads();
  }
  largest = scratch[0];
  __syncthreads();

  float sum = 0.0f;
  for (int c = tid; c < cols; c += THREADS) {
    float e = expf(logits[row * cols + c] - largest);
    out[row * cols + c] = e;
    sum += e;
  }
  scratch[tid] = sum;
  __syncthreads();
  for (int s = THREADS / 2; s > 0; s >>= 1) {
    if (tid < s) scratch[tid] += scratch[tid + s];
    __syncthreads();
  }

  float inverse = 1.0f / scratch[0];
  for (int c = tid; c < cols; c += THREADS) out[row * cols + c] *= inverse;
}
