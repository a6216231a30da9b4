// Launches the kernels of library.xpu as the vendor's plugins do, and checks their results.
#include <cstdio>
#include <vector>

#include "xpu/kernel/cluster_type.h"
#include "xpu/runtime.h"

namespace kernels {
template <class T>
__attribute__((global)) void affine(const T* x, T* y, int64_t count);
__attribute__((global)) void widen(const float16* x, float* y, int rows, int columns);
__attribute__((global)) void facts(int* out);
__attribute__((global)) void neighbour(int* out);
__attribute__((global)) void reverse(int* words);
}  // namespace kernels

static XPUStream stream;

template <class T>
T* counting(int count, int period) {
  std::vector<T> host(count);
  for (int i = 0; i < count; ++i) host[i] = i % period;
  void* device;
  xpu_malloc(&device, count * sizeof(T));
  xpu_memcpy(device, host.data(), count * sizeof(T), XPU_HOST_TO_DEVICE);
  return static_cast<T*>(device);
}

template <class T>
std::vector<T> fetched(const T* device, int count) {
  std::vector<T> host(count);
  xpu_wait(stream);
  xpu_memcpy(host.data(), device, count * sizeof(T), XPU_DEVICE_TO_HOST);
  return host;
}

template <class T, class Expected>
void expect(const char* name, int status, const T* device, int count, Expected expected) {
  const std::vector<T> got = fetched(device, count);
  int wrong = 0;
  for (int i = 0; i < count; ++i) wrong += float(got[i]) != expected(i);
  printf("%s: status %d, %d wrong\n", name, status, wrong);
}

template <class T>
void try_affine(const char* name) {
  const int count = 2507;
  T *x = counting<T>(count, 100), *y = counting<T>(count, 1);
  const int status = kernels::affine<T><<<2, 4, stream>>>(x, y, count);
  expect(name, status, y, count, [](int i) { return i % 100 * 2 + 1; });
}

int main() {
  xpu_stream_create(&stream);
  try_affine<float>("float");
  try_affine<float16>("float16");
  try_affine<bfloat16>("bfloat16");

  float* wide = counting<float>(5 * 301, 1);
  int status = kernels::widen<<<1, 64, stream>>>(counting<float16>(5 * 301, 999), wide, 5, 301);
  expect("widen", status, wide, 5 * 301, [](int i) { return i % 999; });

  int* words = counting<int>(65536, 65536);
  status = kernels::reverse<<<1, 64, stream>>>(words);
  expect("reverse", status, words, 65536, [](int i) { return (63 - i / 1024) * 1024 + i % 1024; });

  status = kernels::facts<<<1, 64, stream>>>(words);
  expect("groups", status, words, 64, [](int core) { return core % 16 * 4 + 96; });
  kernels::neighbour<<<1, 1, stream>>>(words + 69);
  const std::vector<int> more = fetched(words + 64, 6);
  printf("local %d, shared %d, xpu%d, long %d\n", more[0], more[1], more[2], more[3]);
  printf("own code %d and %d\n", more[4], more[5]);
}
