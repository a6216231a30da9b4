// Measures the machine's limits on the number of threads in argv[1]. Prints names and values.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <thread>
#include <vector>

namespace {

#if defined(__AVX512F__)
constexpr int vector_bytes = 64;
#elif defined(__AVX__)
constexpr int vector_bytes = 32;
#else
constexpr int vector_bytes = 16;
#endif
constexpr int lanes = vector_bytes / sizeof(float);
using Floats = float __attribute__((vector_size(vector_bytes)));

constexpr size_t array_bytes = size_t{256} << 20;  // Far beyond the last-level cache.
constexpr int chains = 12;  // Enough to hide an FMA's latency, and few enough for 16 registers.
constexpr long steps = 10'000'000;
constexpr int repeats = 15;

volatile float one = 1.0f;  // Hides the value from the compiler.
thread_local volatile float sink;

// A limit is the best that was seen.
double least_seconds(int threads, const std::function<void(int)>& work) {
  double least = 1e9;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::thread> team;
    for (int rank = 1; rank < threads; ++rank) team.emplace_back(work, rank);
    work(0);
    for (std::thread& thread : team) thread.join();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    least = std::min(least, taken.count());
  }
  return least;
}

void multiply_and_add(int) {
  const Floats half = Floats{} + 0.5f * one;
  Floats values[chains];
  for (int chain = 0; chain < chains; ++chain) values[chain] = half + float(chain);
  for (long step = 0; step < steps; ++step) {
#pragma GCC unroll 16
    for (Floats& value : values) value = value * half + half;
  }
  Floats total{};
  for (const Floats& value : values) total += value;
  for (int lane = 0; lane < lanes; ++lane) sink = total[lane];
}

}  // namespace

int main(int argc, char** argv) {
  const int threads = std::max(1, argc > 1 ? std::atoi(argv[1]) : 1);
  const size_t share = array_bytes / vector_bytes / threads;
  std::vector<Floats> xs(share * threads, Floats{} + 1.0f), ys(xs);

  // In place, so that no line is fetched only to be overwritten and all the traffic is counted.
  const double streaming = least_seconds(threads, [&](int rank) {
    const float a = one;
    const Floats* x = &xs[rank * share];
    Floats* y = &ys[rank * share];
    for (size_t i = 0, count = share; i < count; ++i) y[i] += a * x[i];
  });
  const double computing = least_seconds(threads, multiply_and_add);
  std::printf("bytes_per_second %g\n", 3.0 * array_bytes / streaming);
  std::printf("flops_per_second %g\n", 2.0 * lanes * chains * steps * threads / computing);
}
