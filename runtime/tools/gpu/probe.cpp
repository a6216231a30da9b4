// A program of its own. It succeeds if CUDA has a device, and otherwise prints why not.
#include <cuda_runtime_api.h>

#include <cstdio>

int main() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaSuccess && count > 0) return 0;
  std::puts(cudaGetErrorString(error == cudaSuccess ? cudaErrorNoDevice : error));
  return 1;
}
