// What the programs in this folder share.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

template <class T = int>
T *fresh(size_t count) {
  T *data;
  cudaMalloc(&data, count * sizeof(T));
  return data;
}

template <class T = int>
T *zeros(size_t count) {
  T *data = fresh<T>(count);
  cudaMemset(data, 0, count * sizeof(T));
  return data;
}

template <class T>
T fetch(const T *address) {
  T value;
  cudaMemcpy(&value, address, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

#define REQUIRE(holds) ((holds) || (printf("FAIL at line %d\n", __LINE__), exit(1), 0))
