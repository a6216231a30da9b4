// Launches each kernel once and checks its result. Prints its name, the bytes that it has to move,
// and the seconds that the launch took.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "classic.cuh"

__global__ void plain_matmul(const float *a, const float *b, float *c, int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

namespace {

#ifndef SIDE
#define SIDE 4096
#endif
#ifndef MATRIX
#define MATRIX 256
#endif
constexpr int COUNT = SIDE * SIDE;

float at(int i) { return i % 17; }  // Small integers keep every sum exact.

float *filled() {
  std::vector<float> values(COUNT);
  for (int i = 0; i < COUNT; ++i) values[i] = at(i);
  float *data;
  cudaMalloc(&data, COUNT * sizeof(float));
  cudaMemcpy(data, values.data(), COUNT * sizeof(float), cudaMemcpyHostToDevice);
  return data;
}

// `launch` gets an input and an output. `expected` gives each of the first `results` outputs.
template <class Launch, class Expected>
void measure(const char *name, long floats_moved, int results, Launch launch, Expected expected) {
  float *in = filled(), *out = filled();
  const auto start = std::chrono::steady_clock::now();
  launch(in, out);
  cudaDeviceSynchronize();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  std::vector<float> found(results);
  cudaMemcpy(found.data(), out, results * sizeof(float), cudaMemcpyDeviceToHost);
  for (int i = 0; i < results; ++i) {
    if (found[i] == expected(i)) continue;
    fprintf(stderr, "%s gave a wrong result at %d\n", name, i);
    exit(1);
  }
  printf("%s %ld %f\n", name, floats_moved * long{sizeof(float)}, took.count());
  cudaFree(in);
  cudaFree(out);
}

float smoothed(int i) {
  const int x = i % SIDE, y = i / SIDE;
  if (x < 1 || y < 1 || x >= SIDE - 1 || y >= SIDE - 1) return at(i);
  return at(i) / 2 + (at(i - 1) + at(i + 1) + at(i - SIDE) + at(i + SIDE)) / 8;
}

float block_sum(int block) {
  float sum = 0;
  for (int t = 0; t < THREADS; ++t) sum += at(block * THREADS + t);
  return sum;
}

float product(int i) {
  float sum = 0;
  for (int k = 0; k < MATRIX; ++k) sum += at(i / MATRIX * MATRIX + k) * at(k * MATRIX + i % MATRIX);
  return sum;
}

}  // namespace

int main() {
  constexpr int blocks = COUNT / THREADS, cells = MATRIX * MATRIX;
  const dim3 tile(TILE, TILE), image(SIDE / TILE, SIDE / TILE), matrix(MATRIX / TILE, MATRIX / TILE);

  measure(
      "saxpy", 3L * COUNT, COUNT,
      [&](float *in, float *out) { saxpy<<<blocks, THREADS>>>(2, in, out, COUNT); },
      [](int i) { return 3 * at(i); });
  measure(
      "stencil", COUNT + (SIDE - 2L) * (SIDE - 2), COUNT,
      [&](float *in, float *out) { stencil<<<image, tile>>>(in, out, SIDE); }, smoothed);
  measure(
      "tree_reduction", COUNT + blocks, blocks,
      [&](float *in, float *out) { tree_reduction<<<blocks, THREADS>>>(in, out, COUNT); },
      block_sum);
  // For the products, these are the floats that the CUDA kernels read and write in global memory.
  measure(
      "tiled_matmul", cells * (2L * MATRIX / TILE + 1), cells,
      [&](float *in, float *out) { tiled_matmul<<<matrix, tile>>>(in, in, out, MATRIX); }, product);
  measure(
      "plain_matmul", cells * (2L * MATRIX + 1), cells,
      [&](float *in, float *out) { plain_matmul<<<matrix, tile>>>(in, in, out, MATRIX); }, product);
}
