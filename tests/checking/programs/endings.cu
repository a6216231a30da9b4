// Ends in the way that its argument names. With -DPLANTED, the port_* ways are taken too.
// A comment that names a way marks the line that is to blame.
#include <unistd.h>

#include <cassert>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>

#ifdef PLANTED
#define BUG true
#else
#define BUG false
#endif

__global__ void fill(int* y) { y[threadIdx.x] = 1; }
__global__ void follow(int* y, long long distance, bool is_always) {
  if (is_always || BUG) y[distance] = 2;  // kernel_crash
}
__global__ void spin(int* y, bool is_always) {
  if (is_always || BUG)
    for (unsigned long long i = 1; i; i += 2) y[i % 8] = y[(i + 3) % 8] + 1;  // kernel_hang
}
__global__ void insist(int* y) { assert(*y == 5); }
__device__ int descend(int* y, int depth) { return depth < 0 ? 0 : y[descend(y, depth + 1) % 2]; }
__global__ void recurse(int* y) { *y = descend(y, 0); }
__global__ void part(int* y) {
  if (threadIdx.x < 5 || !BUG) {
    y[threadIdx.x] = 3, __syncthreads();
  } else {
    __syncthreads(), y[threadIdx.x] += 2;
  }
}

int deepen(volatile int* y) { return y[deepen(y) % 2] + 1; }  // host_overflow

int main(int, char** arguments) {
  const std::string way = arguments[1];
  int* y;
  cudaMallocManaged(&y, 128);
  if (way == "early_exit") exit(0);
  fill<<<1, 32>>>(y), cudaDeviceSynchronize();
  printf("%d\n", getpid());
  int* volatile nowhere = nullptr;
  std::mutex lock;

  if (way == "host_crash") *nowhere = 1;                         // host_crash
  if (way == "exception") throw std::runtime_error("no input");  // exception
  if (way == "host_overflow") std::thread(deepen, y).join();
  if (way == "killed") raise(SIGKILL);
  if (way == "failure") return 7;
  if (way == "input") printf("read %c\n", getchar());
  if (way == "host_hang") {
    fflush(stdout);
    if (fork() == 0) printf("%d\n", getpid()), fflush(stdout);
    for (;;) pause();  // host_hang
  }
  if (way == "deadlock") {
    lock.lock();
    std::thread other([&] { lock.lock(); });
    other.join();  // deadlock
  }
  if (way == "kernel_crash" || way == "port_crash") follow<<<1, 1>>>(y, 1LL << 44, way[0] == 'k');
  if (way == "kernel_hang" || way == "port_hang") spin<<<1, 1>>>(y, way[0] == 'k');
  if (way == "assertion") insist<<<1, 1>>>(y);
  if (way == "kernel_overflow") recurse<<<8, 1>>>(y);
  if (way == "port_exit") part<<<1, 32>>>(y);
  cudaDeviceSynchronize();
}
