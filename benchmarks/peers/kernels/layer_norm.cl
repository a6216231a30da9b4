#include "block_sum.h"

KERNEL void layer_norm(global float* restrict out, global const float* restrict in,
                       global const float* restrict gamma, global const float* restrict beta,
                       int cols, float epsilon) {
  local float sums[BLOCK_X], squares[BLOCK_X];
  global const float* x = in + BLOCK(0) * cols;
  global float* y = out + BLOCK(0) * cols;

  float sum = 0.0f;
  for (index_t c = THREAD(0); c < cols; c += BLOCK_SIZE(0)) sum += x[c];
  float mean = block_sum(sum, sums) / cols;

  float square = 0.0f;
  for (index_t c = THREAD(0); c < cols; c += BLOCK_SIZE(0)) {
    float d = x[c] - mean;
    square += d * d;
  }
  float scale = rsqrt(block_sum(square, squares) / cols + epsilon);

  for (index_t c = THREAD(0); c < cols; c += BLOCK_SIZE(0))
    y[c] = (x[c] - mean) * scale * gamma[c] + beta[c];
}
