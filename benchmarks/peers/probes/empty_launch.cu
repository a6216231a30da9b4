// Times a launch and the wait for it, of a kernel that does nothing. Prints names and seconds.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

__global__ void nothing() {}

static double median_seconds(int blocks) {
  constexpr int batches = 101, batch_size = 1000;
  std::vector<double> seconds;
  for (int batch = 0; batch < batches; ++batch) {
    const auto start = std::chrono::steady_clock::now();
    for (int launch = 0; launch < batch_size; ++launch) {
      nothing<<<blocks, 256>>>();
      cudaDeviceSynchronize();
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    seconds.push_back(taken.count() / batch_size);
  }
  std::sort(seconds.begin(), seconds.end());
  return seconds[batches / 2];
}

int main() {
  std::printf("one_block %g\n", median_seconds(1));
  std::printf("sixteen_blocks %g\n", median_seconds(16));
  return cudaGetLastError() != cudaSuccess;
}
