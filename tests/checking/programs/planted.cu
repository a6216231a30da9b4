// With -DPLANTED, each kernel named wrong_* has a bug, and each named same_* a harmless change.
#include <cassert>
#include <cmath>
#include <cstdio>

#ifdef PLANTED
#define BUG true
#else
#define BUG false
#endif

constexpr int count = 1000, terms = 200;

struct Padded {
  char tag;
  double weight;
  short rank;
};

__device__ int tally[count];

__device__ int thread() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ float drift() { return BUG ? 1.001f : 1; }

__global__ void wrong_last_element(const float* x, float* y) {
  if (const int i = thread(); i < count - BUG) y[i] = 3 * x[i] + 1;
}
__global__ void wrong_nan(const float* x, float* y) {
  if (const int i = thread(); i < count) y[i] = BUG && i == 617 ? NAN : 3 * x[i] + 1;
}
__global__ void wrong_integer(long long* y) {
  if (const int i = thread(); i < count) y[i] = (1LL << 60) + i + (BUG && i == 5);
}
__global__ void wrong_integer_in_float(float* y) {
  if (const int i = thread(); i < count) y[i] = __int_as_float(100000 + i + (BUG && i == 5));
}
__global__ void wrong_drift(const float* x, float* y) {
  if (const int i = thread(); i < count) y[i] = (3 * x[i] + 1) * drift();
}
__global__ void wrong_tiny_drift(const float* x, float* y) {
  if (const int i = thread(); i < count) y[i] = 1e-30f * x[i] * drift();
}
__global__ void wrong_drift_among_large(const float* x, float* y) {
  if (const int i = thread(); i < count)
    y[i] = i % 50 ? x[i] * 1234.5f + x[i + 1] * 777.7f : 1e-3f * x[i] * drift();
}
__global__ void wrong_atomic_drift(const float* x, float* sum) {
  if (const int i = thread(); i < count) atomicAdd(sum, fabsf(x[i]) * drift());
}
__global__ void wrong_buffer(float* y, float* other) {
  if (const int i = thread(); i < count) (BUG ? other : y)[i] = i + 1;
}
__global__ void wrong_input_overwritten(const float* x, float* y) {
  if (const int i = thread(); i < count) y[i] = i + 1;
  if (BUG && thread() == 0) const_cast<float*>(x)[7] = 5;
}
__global__ void wrong_past_the_end(float* y) {
  if (const int i = thread(); i < count + BUG) y[i] = i + 1;
}
__global__ void wrong_zero_past_the_end(const float* x, float* y) {
  if (const int i = thread(); i < count + BUG) y[i] = i < count ? x[i] : 0;
}
__global__ void wrong_beside_a_queue(int* size, int* slots) {
  if (const int i = thread(); i < count + BUG) slots[i < count ? atomicAdd(size, 1) : i] = i;
}
__global__ void wrong_late(float* y, int round) {
  if (const int i = thread(); i < count) y[i] += 1 + (BUG && round == 40 && i == 3);
}
__global__ void wrong_precision(const float* x, double* y) {
  if (const int i = thread(); i < count) y[i] = BUG ? x[i] / 3 : x[i] / 3.0;
}
__global__ void wrong_member(Padded* y) {
  if (const int i = thread(); i < count) y[i] = {'a', 0.5 * i, short(i + (BUG && i == 9))};
}
__global__ void wrong_row(float** rows) {
  if (const int i = thread(); i < count) rows[i % 2][i] = i + (BUG && i == 11);
}
__global__ void wrong_behind_void(const float* x, void* y) {
  if (const int i = thread(); i < count) static_cast<float*>(y)[i] = (3 * x[i] + 1) * drift();
}
__global__ void wrong_variable() {
  if (const int i = thread(); i < count) tally[i] = i + (BUG && i == 13);
}
__global__ void wrong_pinned(unsigned long long address) {
  reinterpret_cast<int*>(address)[0] = 1 + BUG;
}
__global__ void wrong_assertion(float* y) {
  assert(!BUG || thread() != 2);
  y[0] = 1;
}

__global__ void same_reordered_sums(const float* x, float* y) {
  const int i = thread();
  float sum = 0;
  for (int k = 0; k < terms; ++k) sum += x[(i * terms + (BUG ? terms - 1 - k : k))];
  if (i < count) y[i] = sum;
}
__global__ void same_with_reciprocal(const float* x, float* y) {
  if (const int i = thread(); i < count) y[i] = BUG ? x[i] * (1 / 3.f) : x[i] / 3;
}

template <class Element>
Element* zeros(size_t size = count) {
  Element* buffer;
  cudaMallocManaged(&buffer, size * sizeof(Element));
  cudaMemset(buffer, 0, size * sizeof(Element));
  return buffer;
}

int main() {
  float* x = zeros<float>(1024 * terms);
  unsigned state = 1;
  for (int i = 0; i < 1024 * terms; ++i) x[i] = int(state = state * 1664525 + 1013904223) / 2e9f;
  float** rows = zeros<float*>(2);
  rows[0] = zeros<float>(), rows[1] = zeros<float>();
  float* late = zeros<float>();
  int* pinned;
  cudaMallocHost(&pinned, sizeof(int));

  wrong_last_element<<<4, 256>>>(x, zeros<float>());
  wrong_nan<<<4, 256>>>(x, zeros<float>());
  wrong_integer<<<4, 256>>>(zeros<long long>());
  wrong_integer_in_float<<<4, 256>>>(zeros<float>());
  wrong_drift<<<4, 256>>>(x, zeros<float>());
  wrong_tiny_drift<<<4, 256>>>(x, zeros<float>());
  wrong_drift_among_large<<<4, 256>>>(x, zeros<float>());
  wrong_atomic_drift<<<4, 256>>>(x, zeros<float>(1));
  wrong_buffer<<<4, 256>>>(zeros<float>(), zeros<float>());
  wrong_input_overwritten<<<4, 256>>>(x, zeros<float>());
  wrong_past_the_end<<<4, 256>>>(zeros<float>());
  wrong_zero_past_the_end<<<4, 256>>>(x, zeros<float>());
  wrong_beside_a_queue<<<4, 256>>>(zeros<int>(1), zeros<int>());
  for (int round = 1; round <= 41; ++round) wrong_late<<<4, 256>>>(late, round);
  wrong_precision<<<4, 256>>>(x, zeros<double>());
  wrong_member<<<4, 256>>>(zeros<Padded>());
  wrong_row<<<4, 256>>>(rows);
  wrong_behind_void<<<4, 256>>>(x, zeros<float>());
  wrong_variable<<<4, 256>>>();
  wrong_pinned<<<1, 1>>>(reinterpret_cast<unsigned long long>(pinned));
  wrong_assertion<<<1, 4>>>(zeros<float>());
  same_reordered_sums<<<4, 256>>>(x, zeros<float>());
  same_with_reciprocal<<<4, 256>>>(x, zeros<float>());
  cudaDeviceSynchronize();
  printf("%g\n", late[3]);
}
