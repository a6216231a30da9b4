// The argument names a kernel that can never end, or some that only seem to be stuck.
#include "support.cuh"

__global__ void grid_barrier(int *arrived) {
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) continue;  // fatal: grid
  }
  __syncthreads();
}

__global__ void never_unlocked(int *lock) {
  while (atomicCAS(lock, 0, 1)) __nanosleep(10);  // fatal: lock
}

__global__ void shuffle_in_branch(int *out) {
  if (threadIdx.x < 16) out[threadIdx.x] = __shfl_xor_sync(~0u, threadIdx.x, 1);  // fatal: warp
  __syncthreads();
}

#ifdef VOLATILE
__global__ void never_set(volatile int *flag) {
  if (threadIdx.x % 2)
    while (!*flag) continue;  // fatal: flag
}
#endif

// Its registers never change, and it is as slow as the host makes it.
__global__ void counts_in_memory(int *count, int limit) {
  while (atomicAdd(count, 1) < limit) continue;
}

__global__ void waits_for_a_time(long long ticks) {
  const long long start = clock64();
  while (clock64() - start < ticks) __nanosleep(100);
}

__global__ void waits_for_slow_block(int *flag, long long ticks) {
  if (blockIdx.x == 0) {
    for (const long long start = clock64(); clock64() - start < ticks;) continue;
    atomicExch(flag, 1);
  }
  while (!atomicAdd(flag, 0)) continue;
}

int main(int argc, char **argv) {
  const auto is = [&](const char *name) { return argc > 1 && strcmp(argv[1], name) == 0; };
  if (is("grid")) grid_barrier<<<64, 32>>>(zeros(1));
  if (is("lock")) never_unlocked<<<1, 64>>>(zeros(1));
  if (is("warp")) shuffle_in_branch<<<1, 32>>>(zeros(16));
#ifdef VOLATILE
  if (is("flag")) never_set<<<2, 64>>>(zeros(1));
#endif
  if (is("slow")) {
    counts_in_memory<<<1, 1>>>(zeros(1), 30'000'000);
    waits_for_a_time<<<1, 1>>>(1'000'000'000);
    waits_for_slow_block<<<2, 1>>>(zeros(1), 1'000'000'000);
  }
  puts("PASS");
}
