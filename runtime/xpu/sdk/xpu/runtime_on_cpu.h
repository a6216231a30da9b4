/* The host runtime in terms of CUDA's, for the CPU. Weak definitions serve both C and C++. */
#ifndef UNWARP_XPU_RUNTIME_ON_CPU_H
#define UNWARP_XPU_RUNTIME_ON_CPU_H

#include "cuda_runtime_api.h"
#include "runtime.h"

#define UNWARP_API __attribute__((weak, visibility("hidden")))

static inline int unwarp_xpu_status(cudaError_t error) {
  switch (error) {
    case cudaSuccess:
      return XPU_SUCCESS;
    case cudaErrorInvalidDevice:
      return XPUERR_INVALID_DEVICE;
    case cudaErrorMemoryAllocation:
      return XPUERR_NOMEM;
    case cudaErrorAssert:
    case cudaErrorLaunchFailure:
      return XPUERR_KEXCEPTION;
    default:
      return XPUERR_INVALID_PARAM;
  }
}

UNWARP_API int xpu_device_count(int* count) { return unwarp_xpu_status(cudaGetDeviceCount(count)); }
UNWARP_API int xpu_set_device(int device) { return unwarp_xpu_status(cudaSetDevice(device)); }
UNWARP_API int xpu_current_device(int* device) { return unwarp_xpu_status(cudaGetDevice(device)); }

/* Programs size their launches by these, so they are those of the generation in view. */
UNWARP_API int xpu_device_get_attr(uint64_t* value, XPUDeviceAttr attribute, int device) {
#ifdef __XPU2__
  const uint64_t model = R200, clusters = 8, engines = 6;
#else
  const uint64_t model = KL3, clusters = 12, engines = 12;
#endif
  size_t unused, total = 0;
  if (device != 0) return XPUERR_INVALID_DEVICE;
  if (!value) return XPUERR_INVALID_PARAM;
  switch (attribute) {
    case XPUATTR_MODEL:
      *value = model;
      return XPU_SUCCESS;
    case XPUATTR_NUM_CLUSTER:
      *value = clusters;
      return XPU_SUCCESS;
    case XPUATTR_NUM_SDNN:
      *value = engines;
      return XPU_SUCCESS;
    case XPUATTR_MEM_L3_CAPACITY:
      *value = 64 << 20;
      return XPU_SUCCESS;
    case XPUATTR_MEM_MAIN_CAPACITY:
      cudaMemGetInfo(&unused, &total);
      *value = total;
      return XPU_SUCCESS;
  }
  return XPUERR_INVALID_PARAM;
}

UNWARP_API const char* xpu_strerror(int error) {
  switch (error < 0 ? -error : error) {
    case XPU_SUCCESS:
      return "success";
    case XPUERR_INVALID_DEVICE:
      return "invalid device";
    case XPUERR_NOMEM:
      return "out of memory";
    case XPUERR_INVALID_PARAM:
      return "invalid parameter";
    case XPUERR_NOSUPPORT:
      return "not supported";
    case XPUERR_KEXCEPTION:
      return "exception in a kernel";
    default:
      return "unknown error";
  }
}

UNWARP_API int xpu_malloc(void** pointer, uint64_t bytes, XPUMemoryKind kind) {
  if (kind != XPU_MEM_MAIN && kind != XPU_MEM_L3) return XPUERR_INVALID_PARAM;
  return unwarp_xpu_status(cudaMalloc(pointer, bytes));
}

UNWARP_API int xpu_free(void* pointer) { return unwarp_xpu_status(cudaFree(pointer)); }

UNWARP_API int xpu_memcpy_async(void* target, const void* source, uint64_t bytes,
                                XPUMemcpyKind kind, XPUStream stream) {
  const cudaMemcpyKind direction = kind == XPU_DEVICE_TO_HOST   ? cudaMemcpyDeviceToHost
                                   : kind == XPU_HOST_TO_DEVICE ? cudaMemcpyHostToDevice
                                                                : cudaMemcpyDeviceToDevice;
  return unwarp_xpu_status(cudaMemcpyAsync(target, source, bytes, direction, (cudaStream_t)stream));
}

UNWARP_API int xpu_memcpy(void* target, const void* source, uint64_t bytes, XPUMemcpyKind kind) {
  const int status = xpu_memcpy_async(target, source, bytes, kind, NULL);
  return status ? status : xpu_wait(NULL);
}

UNWARP_API int xpu_memcpy_peer(int target_device, void* target, int source_device,
                               const void* source, uint64_t bytes) {
  if (target_device != 0 || source_device != 0) return XPUERR_INVALID_DEVICE;
  return xpu_memcpy(target, source, bytes, XPU_DEVICE_TO_DEVICE);
}

UNWARP_API int xpu_host_alloc(void** pointer, uint64_t bytes, unsigned flags) {
  return unwarp_xpu_status(cudaHostAlloc(pointer, bytes, flags));
}

UNWARP_API int xpu_host_free(void* pointer) { return unwarp_xpu_status(cudaFreeHost(pointer)); }

UNWARP_API int xpu_host_register(void* pointer, uint64_t bytes, unsigned flags) {
  return unwarp_xpu_status(cudaHostRegister(pointer, bytes, flags));
}

UNWARP_API int xpu_host_unregister(void* pointer) {
  return unwarp_xpu_status(cudaHostUnregister(pointer));
}

UNWARP_API int xpu_wait(XPUStream stream) {
  return unwarp_xpu_status(cudaStreamSynchronize((cudaStream_t)stream));
}
UNWARP_API int xpu_stream_create(XPUStream* stream) {
  return unwarp_xpu_status(cudaStreamCreate((cudaStream_t*)stream));
}
UNWARP_API int xpu_stream_destroy(XPUStream stream) {
  return unwarp_xpu_status(cudaStreamDestroy((cudaStream_t)stream));
}
UNWARP_API int xpu_stream_wait_event(XPUStream stream, XPUEvent event) {
  return unwarp_xpu_status(cudaStreamWaitEvent((cudaStream_t)stream, (cudaEvent_t)event, 0));
}

UNWARP_API int xpu_event_create(XPUEvent* event) {
  return unwarp_xpu_status(cudaEventCreate((cudaEvent_t*)event));
}
UNWARP_API int xpu_event_record(XPUEvent event, XPUStream stream) {
  return unwarp_xpu_status(cudaEventRecord((cudaEvent_t)event, (cudaStream_t)stream));
}
UNWARP_API int xpu_event_wait(XPUEvent event) {
  return unwarp_xpu_status(cudaEventSynchronize((cudaEvent_t)event));
}
UNWARP_API int xpu_event_destroy(XPUEvent event) {
  return unwarp_xpu_status(cudaEventDestroy((cudaEvent_t)event));
}

#undef UNWARP_API

#endif
