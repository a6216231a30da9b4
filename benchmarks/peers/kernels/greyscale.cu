__global__ void greyscale(const uchar4* __restrict__ rgba, unsigned char* __restrict__ grey,
                          int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  uchar4 pixel = rgba[y * width + x];
  grey[y * width + x] = (unsigned char)(0.299f * pixel.x + 0.587f * pixel.y + 0.114f * pixel.z);
}
