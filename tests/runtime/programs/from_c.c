/* The runtime API and the headers around it, from C. */
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <math_constants.h>
#include <nvToolsExt.h>

int main(void) {
  float3 sent = make_float3(1, 2, CUDART_PI_F), back = make_float3(0, 0, 0);
  struct cudaDeviceProp properties;
  void *device;
  nvtxRangePushA("copies");
  if (cudaProfilerStart() || cudaGetDeviceProperties(&properties, 0) ||
      cudaMalloc(&device, sizeof sent) ||
      cudaMemcpy(device, &sent, sizeof sent, cudaMemcpyHostToDevice) ||
      cudaMemcpyAsync(&back, device, sizeof sent, cudaMemcpyDeviceToHost, 0))
    return 1;
  nvtxRangePop();
  return back.z == 3.14159265f && properties.warpSize == 32 ? 0 : 2;
}
