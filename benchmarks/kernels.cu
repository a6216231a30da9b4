// Four classic kernels. Prints, for each, its name and its best time in milliseconds.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "classic.cuh"

namespace {

constexpr int SIDE = 2048, COUNT = SIDE * SIDE, MATRIX = 512, REPEATS = 7;

float *filled(int count) {
  float *data;
  cudaMallocManaged(&data, count * sizeof(float));
  for (int i = 0; i < count; ++i) data[i] = i % 17;  // Small integers keep every sum exact.
  return data;
}

void require(bool holds, const char *name) {
  if (holds) return;
  fprintf(stderr, "%s gave a wrong result\n", name);
  exit(1);
}

// Checks the first launch, and times the later ones.
template <class Launch, class Check>
void measure(const char *name, Launch launch, Check is_right) {
  launch();
  require(cudaDeviceSynchronize() == cudaSuccess && is_right(), name);
  double best = INFINITY;
  for (int repeat = 0; repeat < REPEATS; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    launch();
    cudaDeviceSynchronize();
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    best = std::min(best, took.count());
  }
  printf("%s %f\n", name, best);
}

template <class Test>
bool all_below(int count, Test holds) {
  for (int i = 0; i < count; ++i)
    if (!holds(i)) return false;
  return true;
}

}  // namespace

int main() {
  float *in = filled(COUNT), *out = filled(COUNT);
  const dim3 tile(TILE, TILE);

  measure(
      "saxpy", [&] { saxpy<<<COUNT / THREADS, THREADS>>>(2, in, out, COUNT); },
      [&] { return all_below(COUNT, [&](int i) { return out[i] == 3 * in[i]; }); });

  const auto is_product = [&](int i) {
    float sum = 0;
    for (int k = 0; k < MATRIX; ++k) sum += in[i / MATRIX * MATRIX + k] * in[k * MATRIX + i % MATRIX];
    return out[i] == sum;
  };
  measure(
      "tiled_matmul",
      [&] { tiled_matmul<<<dim3(MATRIX / TILE, MATRIX / TILE), tile>>>(in, in, out, MATRIX); },
      [&] { return all_below(MATRIX * MATRIX, is_product); });

  const auto is_sum = [&](int block) {
    float sum = 0;
    for (int t = 0; t < THREADS; ++t) sum += in[block * THREADS + t];
    return out[block] == sum;
  };
  measure(
      "tree_reduction", [&] { tree_reduction<<<COUNT / THREADS, THREADS>>>(in, out, COUNT); },
      [&] { return all_below(COUNT / THREADS, is_sum); });

  const auto is_smoothed = [&](int i) {
    const int at = (i / (SIDE - 2) + 1) * SIDE + i % (SIDE - 2) + 1;
    return out[at] == in[at] / 2 + (in[at - 1] + in[at + 1] + in[at - SIDE] + in[at + SIDE]) / 8;
  };
  measure(
      "stencil", [&] { stencil<<<dim3(SIDE / TILE, SIDE / TILE), tile>>>(in, out, SIDE); },
      [&] { return all_below((SIDE - 2) * (SIDE - 2), is_smoothed); });
}
