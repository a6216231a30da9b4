// Kernels that are right only if a warp's lanes make their volatile accesses in step.
#include "support.cuh"

constexpr int T = 64;

struct Window {
  volatile int items[T];
};

__device__ void add_level(volatile int *v, int t, int step) { v[t] += v[t + step]; }

__global__ void unrolled(int *out) {
  __shared__ int s[T];
  const int t = threadIdx.x;
  s[t] = t;
  __syncthreads();
  if (t < 32) {
    volatile int *v = s;
    int sum = s[t];
    v[t] = sum = sum + v[t + 32];
    v[t] = sum = sum + v[t + 16];
    for (int step = 8; step; step /= 2) add_level(s, t, step);
    out[t] = s[0];
  }
}

__global__ void guarded_scan(int *out) {
  __shared__ Window window;
  const int t = threadIdx.x, lane = t % 32;
  window.items[t] = 1;
  for (int d = 1; d < 32; d *= 2)
    if (lane >= d) window.items[t] += window.items[t - d];
  out[t] = window.items[t];
}

// The lanes that act differ from turn to turn, and those that sit out must not run ahead.
__global__ void up_and_down(volatile int *v) {
  const int lane = threadIdx.x;
  v[lane] = 1;
  int d = 1;
  while (d < 32) {
    const int step = d;
    d *= 2;
    if (lane % d != d - 1) continue;
    v[lane] += v[lane - step];
  }
  do {
    d /= 2;
    if (lane % (2 * d) == d - 1 && lane >= d) v[lane] += v[lane - d];
  } while (d > 1);
}

__device__ int countdown(volatile int *v, int lane, int n) {
  if (n == 0) return 0;
  v[lane] += 1;
  return countdown(v, lane, n - 1) + 1;
}

__global__ void uneven(int *out, volatile int *v) {
  volatile int &broadcast = v[32];
  const int lane = threadIdx.x;
  v[lane] = 0;
  for (int i = 0; i < 40 * lane; ++i) v[lane] += 1;
  if (lane % 2) countdown(v, lane, lane); else v[lane] += lane;
  if (lane == 31) broadcast = 5;
  const int mirrored = v[31 - lane] + broadcast;
  if (lane < 16) v[lane] = __shfl_xor_sync(0xffff, mirrored, 1);
  out[lane] = v[lane % 16];
}

__global__ void hand_over(int *log, volatile int *flag) {
  volatile int &turn = *flag;
  if (threadIdx.x == 0) turn = T - 1;
  __syncthreads();
  while (turn != threadIdx.x) continue;
  log[threadIdx.x] = threadIdx.x == T - 1 ? 1 : log[threadIdx.x + 1] + 1;
  __threadfence_block();
  turn = threadIdx.x - 1;
}

__global__ void relay(int *turn) {
  while (atomicAdd(turn, 0) != blockIdx.x) continue;
  atomicAdd(turn, 1);
}

int main() {
  int *out = zeros(T);
  unrolled<<<1, T>>>(out);
  for (int t = 0; t < 32; ++t) REQUIRE(fetch(out + t) == T * (T - 1) / 2);
  guarded_scan<<<1, T>>>(out);
  for (int t = 0; t < T; ++t) REQUIRE(fetch(out + t) == t % 32 + 1);
  cudaMemset(out, 0, T * sizeof *out);
  up_and_down<<<1, 32>>>(out);
  for (int t = 0; t < 32; ++t) REQUIRE(fetch(out + t) == t + 1);
  uneven<<<1, 32>>>(out, zeros(33));
  for (int t = 0; t < 32; ++t) REQUIRE(fetch(out + t) == 41 * (31 - (t % 16 ^ 1)) + 5);
  hand_over<<<1, T>>>(out, zeros(1));
  REQUIRE(fetch(out) == T);
  puts("PASS");
}
