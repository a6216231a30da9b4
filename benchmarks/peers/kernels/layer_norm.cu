__device__ __forceinline__ float warp_sum(float value) {
#pragma unroll
  for (int mask = 16; mask > 0; mask >>= 1) value += __shfl_xor_sync(0xffffffff, value, mask);
  return value;
}

__device__ float block_sum(float value, float* scratch) {
  int lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
  value = warp_sum(value);
  if (lane == 0) scratch[warp] = value;
  __syncthreads();
  return warp_sum(lane < (blockDim.x >> 5) ? scratch[lane] : 0.0f);
}

// One block for each row.
__global__ void layer_norm(float* __restrict__ out, const float* __restrict__ in,
                           const float* __restrict__ gamma, const float* __restrict__ beta,
                           int cols, float epsilon) {
  __shared__ float sums[32], squares[32];
  const float* x = in + blockIdx.x * cols;
  float* y = out + blockIdx.x * cols;

  float sum = 0.0f;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) sum += x[c];
  float mean = block_sum(sum, sums) / cols;

  float square = 0.0f;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) {
    float d = x[c] - mean;
    square += d * d;
  }
  float scale = rsqrtf(block_sum(square, squares) / cols + epsilon);

  for (int c = threadIdx.x; c < cols; c += blockDim.x)
    y[c] = (x[c] - mean) * scale * gamma[c] + beta[c];
}
