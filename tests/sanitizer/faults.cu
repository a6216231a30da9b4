// One wrong kernel for each rule. A mark gives what must be reported at its line, some words of the
// message, and how many lines away the other party is. With an argument, it runs a fatal case.
#include "support.cuh"

struct Stack {
  int items[4], size;
};
struct Quad {
  float a, b, c, d;
};

__device__ int counts[8], after_counts[8];
__constant__ float weights[4];
__device__ const int primes[4] = {2, 3, 5, 7};

__global__ void global_bounds(int *out, const int *in, int n, unsigned zero) {
  out[n] = 1;             // error[out-of-bounds] "out[64]"
  out[0] = in[-1];        // error[out-of-bounds] "in[-1]"
  out[1] = in[n << 20];   // error[out-of-bounds] "allocation of 'in' (256 bytes)"
  out[2] = in[zero - 1];  // error[out-of-bounds] "in[4294967295]"
  atomicAdd(out + n, 1);  // error[out-of-bounds] "atomically"
  memset(out + n - 1, 0, 8);       // error[out-of-bounds] "writes out[63]"
  memcpy(out, in + n - 1, 8);      // error[out-of-bounds] "reads in[63]"
  out[3] = __ldg(in + n);          // error[out-of-bounds] "in[64]"
  out[4] = counts[n / 8];          // error[out-of-bounds] "'counts' (32 bytes)"
  out[5] = weights[n / 16];        // error[out-of-bounds] "'weights'"
  out[6] = primes[n / 16];         // error[out-of-bounds] "'primes'"
  after_counts[n / 64 - 2] = 1;    // error[out-of-bounds] "element -1 of 'after_counts'"
}

__global__ void shared_bounds(int *out) {
  __shared__ int left[32], right[32];
  extern __shared__ int sized[];
  const int t = threadIdx.x;
  int *through = t < 99 ? right : left;
  left[t] = right[t] = t;
  sized[t] = t;  // error[out-of-bounds] "dynamic shared memory (64 bytes)"
  __syncthreads();
  out[t] = left[t + 1];      // error[out-of-bounds] "'left' (128 bytes)"
  out[t] += through[t - 1];  // error[out-of-bounds] "element -1 of 'right'"
}

__device__ void fill(int *next, int count) {
  while (count--) *next++ = count;  // error[out-of-bounds] "element 4 of 'passed'"
}

__global__ void local_bounds(int *out, int n) {
  int direct[4] = {}, passed[4];
  Stack stack = {};
  direct[n] = 1;             // error[out-of-bounds] "'direct' (16 bytes)"
  out[0] = direct[3 - n];    // error[out-of-bounds] "element -1 of 'direct'"
  stack.items[n + 1] = 1;    // error[out-of-bounds] "'stack'"
  fill(passed, n + 1);
  out[1] = passed[0] + stack.size;
}

__global__ void heap(int *out) {
  int *block = (int *)malloc(16), *object = new int(3);
  out[0] = block[1];  // error[uninitialized] "a block that a kernel allocated"
  block[4] = 1;       // error[out-of-bounds] "(16 bytes)"
  free(block);
  delete object;
  out[1] = *object;  // error[invalid-pointer] "freed"
}

__global__ void unset(int *out, const int *half, const int *copied, int *counter, int n) {
  __shared__ int tile[2];
  extern __shared__ int sized[];
  int sums[2];
  int total;
  if (blockIdx.x == 0) tile[0] = 1;
  int *own = out + 8 * blockIdx.x;
  own[0] = tile[0];        // error[uninitialized] "block (1, 0, 0)"
  own[1] = sized[0];       // error[uninitialized] "dynamic"
  own[2] = half[1] + copied[1];
  own[3] = half[2];        // error[uninitialized] "half[2]"
  own[4] = copied[2];      // error[uninitialized] "copied[2]"
  atomicAdd(counter, 1);   // error[uninitialized] "only some bytes"
  sums[0] = 1;
  own[5] = sums[n];        // error[uninitialized] "element 1 of 'sums'"
  total += n;              // error[uninitialized] "'total'"
}

__global__ void unterminated(const char *text) {
  printf("%d%s", 0, text);  // error[out-of-bounds] "text[2]"
}

__global__ void shared_races(int *out) {
  __shared__ int s[64], last, sum;
  __shared__ char bytes[64];
  const int t = threadIdx.x;
  s[t] = t;
  __syncthreads();
  const int next = s[(t + 1) % 64];
  s[t] = next;  // error[race] "'s'" -1
  last = t;     // error[race] "'last'" 0
  bytes[t / 2 * 2] = t;  // error[race] "'bytes'" 0
  if (t == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, 1);
  if (t == 63) out[0] = sum;  // error[race] "atomically updates it" -1
  __syncthreads();
  s[t] = 0;
  __syncwarp();
  if (t == 32) out[1] = s[0];  // error[race] "thread (0, 0, 0)" -2
  __syncthreads();
  s[t] = 1;
  __syncwarp(t % 32 < 16 ? 0xffff : 0xffff0000);
  if (t == 16) out[2] = s[0];  // error[race] "thread (16, 0, 0)" -2
}

__global__ void write_comes_late(int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;  // error[race] "'s'" 1
  out[threadIdx.x] = s[threadIdx.x | 32];
}

__global__ void global_races(int *out, Quad *quads, const Quad *in) {
  out[0] += 1;                  // error[race] "out[0]" 0
  out[1] = blockIdx.x;          // error[race] "out[1]" 0
  out[2] = 1;                   // warning[race] "same value" 0
  quads[0] = in[blockIdx.x];    // error[race] "quads[0]" 0
}

__global__ void flag_without_fence(int *data, int *done) {
  data[blockIdx.x] = 1;
  if (atomicAdd(done, 1) == 1) done[1] = data[0] + data[1];  // error[race] "data[" -1
}

__global__ void fence_too_narrow(int *data, int *done) {
  data[blockIdx.x] = 1;
  __threadfence_block();
  if (atomicAdd(done, 1) == 1) done[1] = data[0] + data[1];  // error[race] "data[" -2
}

__global__ void fence_too_early(int *data, int *done) {
  __threadfence();
  data[blockIdx.x] = 1;
  if (atomicAdd(done, 1) == 1) done[1] = data[0] + data[1];  // error[race] "data[" -1
}

__global__ void plain_flag() {
  __shared__ int flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x == 0) while (!flag) continue;
  if (threadIdx.x == 32) flag = 1;  // error[race] "'flag'" -1
}

__global__ void volatile_across_warps() {
  __shared__ volatile int s[64];
  s[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x % 32 == 0) s[threadIdx.x] += s[32 - threadIdx.x];  // error[race] "in step" 0
}

__device__ void wait_for_all() { __syncthreads(); }

__global__ void identical_branches() {
  if (threadIdx.x < 32)
    __syncthreads();  // error[barrier-divergence] "thread (32, 0, 0)" 2
  else
    __syncthreads();
  if (threadIdx.x % 2 == 0)
    wait_for_all();  // error[barrier-divergence] "thread (1, 0, 0)" 2
  else
    wait_for_all();
}

__global__ void read_through(int *out, const int *in) {
  *out = in[1];  // fatal: pointer
}

__global__ void unsigned_underflow(int *out) {
  __shared__ int s[32];
  int *through = s;
  s[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = through[threadIdx.x - 1];  // fatal: underflow
}

__global__ void free_twice() {
  void *block = malloc(4);
  free(block);
  free(block);  // fatal: free
}

int host_table[4];

int main(int argc, char **argv) {
  int *out = zeros(64);
  if (argc > 1) {
    const auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    int on_stack[4] = {};
    std::vector<int> on_heap(4);
    if (is("null")) read_through<<<1, 1>>>(out, nullptr);
    if (is("stack")) read_through<<<1, 1>>>(out, on_stack);
    if (is("heap")) read_through<<<1, 1>>>(out, on_heap.data());
    if (is("static")) read_through<<<1, 1>>>(out, host_table);
    if (is("underflow")) unsigned_underflow<<<1, 32>>>(out);
    if (is("free")) free_twice<<<1, 1>>>();
    return puts("went on"), 0;
  }
  global_bounds<<<1, 1>>>(out, zeros(64), 64, 0);
  shared_bounds<<<1, 32, 64>>>(out);
  local_bounds<<<1, 1>>>(out, 4);
  heap<<<1, 1>>>(out);

  int *half = fresh(4), *copied = zeros(4), *counter = fresh(1);
  cudaMemset(half, 0, 8);
  cudaMemcpy(copied, half, 16, cudaMemcpyDeviceToDevice);
  cudaMemset(counter, 0, 1);
  unset<<<2, 1, 4>>>(out, half, copied, counter, 1);
  char *text = fresh<char>(2);
  cudaMemset(text, ' ', 2);
  unterminated<<<1, 1>>>(text);

  shared_races<<<1, 64>>>(out);
  write_comes_late<<<1, 64>>>(out);
  Quad *quads = zeros<Quad>(2);
  cudaMemset(quads + 1, 1, sizeof(Quad));
  global_races<<<2, 1>>>(out, zeros<Quad>(1), quads);
  flag_without_fence<<<2, 1>>>(out, zeros(2));
  fence_too_narrow<<<2, 1>>>(out, zeros(2));
  fence_too_early<<<2, 1>>>(out, zeros(2));
  plain_flag<<<1, 64>>>();
  volatile_across_warps<<<1, 64>>>();
  identical_branches<<<1, 64>>>();
  puts("went on");
}
