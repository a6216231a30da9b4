// What a kernel that keeps global memory on the chip could get wrong.
#include <cstdio>

constexpr int N = 3000;

// The launch gives one buffer as both.
__global__ void twice(float *out, const float *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= N) return;
  out[i] = in[i] + 1;
  out[i] += in[i];
}

// Neighbouring cores store into the same words and tiles.
__global__ void every_third(unsigned char *bytes, float *floats) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N && i % 3 == 0) bytes[i] = 1, floats[i] = -1;
}

__global__ void histogram(int *bins, const float *values) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[int(values[i]) % 7], 1);
}

// `tag` is the host's, and `end` is past its allocation.
__global__ void add_up(const float *begin, const float *end, const void *tag, float *sum) {
  for (const float *p = begin; p != end; ++p) *sum += *p;
  if (tag) *sum += 0.5f;
}

struct Node {
  Node *next;
  int value;
};

__global__ void walk(Node *node, int *total) {
  for (; node; node = node->next) *total += node->value++;
}

// A race, but one that a warp's lockstep lets old programs get away with.
__global__ void hand_over(int *out) {
  __shared__ int slots[33];
  if (threadIdx.x == 0) slots[32] = 32;
  slots[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = slots[threadIdx.x + 1];
}

template <class T>
T *managed(int count) {
  T *data;
  cudaMallocManaged(&data, count * sizeof(T));
  for (int i = 0; i < count; ++i) data[i] = T{};
  return data;
}

float *ramp() {
  float *values = managed<float>(N);
  for (int i = 0; i < N; ++i) values[i] = i;
  return values;
}

int failures = 0;

template <class Test>
void expect(const char *name, int count, Test holds) {
  bool is_right = cudaDeviceSynchronize() == cudaSuccess;
  for (int i = 0; i < count; ++i) is_right = is_right && holds(i);
  if (!is_right) printf("FAIL %s\n", name), ++failures;
}

int main() {
  float *values = ramp();
  twice<<<24, 128>>>(values, values);
  expect("twice", N, [&](int i) { return values[i] == 2 * (i + 1); });

  unsigned char *bytes = managed<unsigned char>(N);
  values = ramp();
  every_third<<<82, 37>>>(bytes, values);
  expect("every_third", N, [&](int i) { return bytes[i] == !(i % 3) && values[i] == (i % 3 ? i : -1); });

  int *counts = managed<int>(32);
  values = ramp();
  histogram<<<5, 100>>>(counts, values);
  expect("histogram", 7, [&](int bin) { return counts[bin] == (N + 6 - bin) / 7; });

  float *sum = managed<float>(1);
  add_up<<<1, 1>>>(values + N - 2, values + N, &failures, sum);
  expect("add_up", 1, [&](int) { return *sum == 2 * N - 2.5f; });

  Node *first = managed<Node>(1), *second = managed<Node>(1);
  *first = {second, 10}, *second = {nullptr, 20}, *counts = 0;
  walk<<<1, 1>>>(first, counts);
  expect("walk", 1, [&](int) { return *counts == 30 && second->value == 21; });

  hand_over<<<1, 32>>>(counts);
  expect("hand_over", 32, [&](int i) { return counts[i] == i + 1; });

  if (!failures) puts("PASS");
  return failures;
}
