// Legal kernels that resemble faulty ones. The sanitizer must say nothing.
#include <cooperative_groups.h>

#include <algorithm>

#include "support.cuh"

constexpr int BLOCKS = 24, T = 64;

struct Padded {
  char tag;
  double value;
};
struct __align__(8) Word {
  int key;
  char flag;
};
struct Options {
  int steps[4];
  int *out;
};
struct Shape {
  __device__ virtual float3 corner() const { return make_float3(1, 0, 0); }
  __device__ virtual ~Shape() {}
};

__device__ int table[4];
__device__ unsigned retired;
__device__ const char *const names[] = {"", ""};
extern __shared__ float everywhere[];

__global__ void copies(Padded *padded, Word *words, Options options) {
  __shared__ Padded staged[T];
  const int t = threadIdx.x;
  staged[t].tag = 1, staged[t].value = t;
  words[t].key = t, words[t].flag = 1;
  __syncthreads();
  padded[t] = staged[T - 1 - t];
  words[T + t] = words[T - 1 - t];
  options.steps[t % 4] = t;
  memcpy(options.out + t, &options.steps[t % 4], sizeof(int));
  if (t == 0) printf("%s%s%.*s", "", names[1], 0, (const char *)padded);
}

__global__ void pointers(float *out, int *const *rows, const int *managed, const int *pinned) {
  __shared__ alignas(float4) float flat[4][16];
  extern __shared__ char raw[];
  const int t = threadIdx.x;
  const float *before = &flat[0][0] - 1;
  flat[0][t] = raw[t] = t;
  everywhere[16 + t] = t;
  __syncthreads();
  sincosf(0, out + t, out + T + t);
  out[t] += before[t + 1] + raw[T - 1 - t] + everywhere[16] + rows[0][3] + managed[t] + pinned[t];
}

__device__ int depth(int n) {
  int parts[2] = {n, 1};
  return n ? depth(parts[0] - 1) + parts[1] : 0;
}

__global__ void locals(int *out) {
  int from_first[2], copy[2], previous;
  const int fixed[2] = {1, 2}, sum = fixed[0] + fixed[1];
  constexpr int sizes[] = {3};
  int sized[sizes[0]] = {};
  if (threadIdx.x % 32 == 0) from_first[0] = 7;
  from_first[0] = __shfl_sync(~0u, from_first[0], 0);
  from_first[1] = sizeof from_first;
  std::copy(from_first, from_first + 2, copy);
  for (int i = 0; i < 2; ++i) {
    if (i) sized[i] = previous;
    previous = copy[i];
  }
  switch (sum) {
    case 2:
      int skipped[2];
    case 3:
      skipped[0] = 1;
      sized[2] = skipped[0];
  }
  const auto by_value = [=] { return copy[1] + sized[1] + sized[2]; };
  out[threadIdx.x] = by_value() + depth(100);
}

__global__ void heap(Shape **shapes, float3 *corners) {
  const int t = threadIdx.x;
  shapes[t] = new Shape;
  __syncthreads();
  corners[t] = shapes[T - 1 - t]->corner();
  corners[t].x += corners[t].y;
  __syncthreads();
  delete shapes[t];
}

__global__ void warps_and_barriers(int *out) {
  __shared__ int s[T];
  const int t = threadIdx.x;
  s[t] = t;
  __syncwarp();
  int seen = s[t ^ 1];
  __syncwarp(3u << (t % 32 / 2 * 2));
  s[t] = seen;
  __syncwarp(3u << (t % 32 / 2 * 2));
  __syncwarp(5u << (t % 32 / 4 * 4 + t % 2));
  seen += s[t ^ 3];
  if (t >= 48) return;
  for (int round = 0; round < 2; ++round) {
    if (round && t % 2) seen += 1;
    cooperative_groups::this_thread_block().sync();
    if (round && t % 2) seen += s[63];
  }
  if (blockIdx.x % 2) __syncthreads(); else seen += __syncthreads_count(1);
  out[blockIdx.x * T + t] = seen;
}

__global__ void last_block_sums(int *partial, int *total, bool all_fence) {
  __shared__ bool is_last;
  partial[blockIdx.x * T + threadIdx.x] = 1;
  if (all_fence) __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    if (!all_fence) __threadfence();
    is_last = atomicInc(&retired, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  for (int block = 0; block < gridDim.x; ++block)
    atomicAdd(total, partial[block * T + threadIdx.x]);
  if (threadIdx.x == 1) retired = 0;
}

__global__ void chain(int *values, volatile int *ready) {
  const int block = blockIdx.x;
  if (threadIdx.x == 0 && block)
    while (!ready[block - 1]) continue;
  __syncthreads();
  if (threadIdx.x == 1) values[block] = block ? values[block - 1] + values[0] : 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) ready[block] = 1;
}

__global__ void locked(int *lock, int *total, bool has_fences) {
  if (threadIdx.x % 16) return;
  while (atomicCAS(lock, 0, 1)) continue;
  *total += 1;
  if (has_fences) __threadfence();
  atomicExch(lock, 0);
}

__global__ void swaps(float *largest, int *ticket, volatile int *found) {
  int *word = (int *)largest, old = *word, assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, __float_as_int(fmaxf(threadIdx.x, __int_as_float(assumed))));
  } while (old != assumed);
  if (atomicAdd(ticket, 1) == BLOCKS * T - 1) *ticket = 0;
  if (threadIdx.x == 0 && !*found) *found = 1;
}

int main() {
  int *out = fresh(BLOCKS * T), *managed, *pinned, *variable, **rows = fresh<int *>(1);
  copies<<<1, T>>>(fresh<Padded>(T), fresh<Word>(2 * T), Options{{}, out});
  cudaMallocManaged(&managed, T * sizeof(int));
  cudaMallocHost(&pinned, T * sizeof(int));
  std::fill_n(managed, T, 0), std::fill_n(pinned, T, 0);
  cudaGetSymbolAddress((void **)&variable, table);
  cudaMemcpy(rows, &variable, sizeof variable, cudaMemcpyHostToDevice);
  pointers<<<1, T, 5 * T>>>(fresh<float>(2 * T), rows, managed, pinned);
  locals<<<1, T>>>(out);
  REQUIRE(fetch(out + 5) == 116);
  heap<<<1, T>>>(fresh<Shape *>(T), fresh<float3>(T));
  warps_and_barriers<<<BLOCKS, T>>>(out);
  for (const bool variant : {false, true}) {
    int *total = zeros(2);
    last_block_sums<<<BLOCKS, T>>>(out, total, variant);
    locked<<<BLOCKS, T>>>(zeros(1), total + 1, variant);
    REQUIRE(fetch(total) == BLOCKS * T && fetch(total + 1) == BLOCKS * 4);
  }
  chain<<<BLOCKS, T>>>(out, zeros(BLOCKS));
  REQUIRE(fetch(out + BLOCKS - 1) == BLOCKS);
  swaps<<<BLOCKS, T>>>(zeros<float>(1), zeros(1), zeros(1));
  puts("PASS");
}
