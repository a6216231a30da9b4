__constant__ int weights[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};

__device__ __forceinline__ int clamp_to(int value, int size) {
  return min(max(value, 0), size - 1);
}

// A 3 x 3 Gaussian filter on an 8-bit image, whose edges repeat.
__global__ void blur(const unsigned char* __restrict__ in, unsigned char* __restrict__ out,
                     int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int sum = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      sum += weights[dy + 1][dx + 1] *
             in[clamp_to(y + dy, height) * width + clamp_to(x + dx, width)];
  out[y * width + x] = (sum + 8) / 16;
}
