/* NVTX names for devices, streams and events. No tool listens, so these do nothing. */
#ifndef UNWARP_NVTX_CUDA_RUNTIME_H
#define UNWARP_NVTX_CUDA_RUNTIME_H

#include "../driver_types.h"
#include "nvToolsExt.h"

UNWARP_NVTX void nvtxNameCudaDeviceA(int device, const char *name) { (void)device, (void)name; }
UNWARP_NVTX void nvtxNameCudaEventA(cudaEvent_t event, const char *name) {
  (void)event, (void)name;
}
UNWARP_NVTX void nvtxNameCudaStreamA(cudaStream_t stream, const char *name) {
  (void)stream, (void)name;
}

#endif
