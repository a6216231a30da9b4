// Multiplies matrices of any size, a tile at a time in shared memory.
#include <cstdio>

template <int Tile>
__global__ void multiply(const float *a, const float *b, float *c, int n) {
  __shared__ float a_tile[Tile][Tile], b_tile[Tile][Tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * Tile + y, column = blockIdx.x * Tile + x;

  float sum = 0;
  for (int start = 0; start < n; start += Tile) {
    // Tiles at the edge are padded with zeros.
    a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    b_tile[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (int k = 0; k < Tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

int main() {
  constexpr int n = 300, tile = 16, tiles = (n + tile - 1) / tile;
  float *a, *b, *c;
  cudaMallocManaged(&a, n * n * sizeof(float));
  cudaMallocManaged(&b, n * n * sizeof(float));
  cudaMallocManaged(&c, n * n * sizeof(float));
  for (int i = 0; i < n * n; ++i) a[i] = i % 7, b[i] = i % 5;  // Small, so the sums are exact.

  multiply<tile><<<dim3(tiles, tiles), dim3(tile, tile)>>>(a, b, c, n);
  cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < n * n; ++i) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[i / n * n + k] * b[k * n + i % n];
    wrong += c[i] != sum;
  }
  printf("The %d x %d product %s the host\n", n, n, wrong ? "differs from" : "matches");
  return wrong != 0;
}
