// The linker's --wrap brings the program's launches and allocations here.
#include <cstdint>
#include <map>
#include <mutex>

#include "../common/lasting.hpp"
#include "agent.hpp"

// build/gpu.py passes --wrap for each line that starts with this. The real function is weak,
// because no release of CUDA has them all.
#define INTERCEPT(name, ...)                                               \
  extern "C" __attribute__((weak)) cudaError_t __real_##name(__VA_ARGS__); \
  extern "C" cudaError_t __wrap_##name(__VA_ARGS__)

using namespace unwarp::tools;

namespace {

// From CUDA 13 on, <<<>>> launches a handle that it has obtained for the kernel's stub.
struct Handles {
  std::mutex mutex;
  std::map<const void*, const void*> stubs;
};

const void* stub_of(const void* handle) {
  Handles& handles = lasting<Handles>();
  std::lock_guard lock(handles.mutex);
  return handles.stubs[handle];
}

template <class Real>
cudaError_t launch(Real real, const void* kernel, const void* stub, dim3 grid, dim3 block,
                   void** arguments, size_t shared_bytes, cudaStream_t stream) {
  const auto enqueue = [&] { return real(kernel, grid, block, arguments, shared_bytes, stream); };
  return observe({stub, grid, block, arguments, shared_bytes, enqueue});
}

// With a spare byte, a pointer to the end of one allocation is never the start of the next.
size_t padded(size_t bytes) { return bytes && bytes < SIZE_MAX ? bytes + 1 : bytes; }

cudaError_t noted(cudaError_t error, void* const* start, size_t bytes, unwarp_memory memory) {
  if (error == cudaSuccess && start) note_allocation(*start, bytes, memory);
  return error;
}

}  // namespace

INTERCEPT(__cudaGetKernel, void** handle, const void* stub) {
  const cudaError_t error = __real___cudaGetKernel(handle, stub);
  Handles& handles = lasting<Handles>();
  std::lock_guard lock(handles.mutex);
  if (error == cudaSuccess) handles.stubs[*handle] = stub;
  return error;
}

// The _ptsz forms are those of programs with a default stream for each thread.
#define LAUNCH_PARAMETERS \
  dim3 grid, dim3 block, void **arguments, size_t shared, cudaStream_t stream
#define LAUNCH_ARGUMENTS grid, block, arguments, shared, stream

INTERCEPT(__cudaLaunchKernel, const void* handle, LAUNCH_PARAMETERS) {
  return launch(__real___cudaLaunchKernel, handle, stub_of(handle), LAUNCH_ARGUMENTS);
}

INTERCEPT(__cudaLaunchKernel_ptsz, const void* handle, LAUNCH_PARAMETERS) {
  return launch(__real___cudaLaunchKernel_ptsz, handle, stub_of(handle), LAUNCH_ARGUMENTS);
}

INTERCEPT(cudaLaunchKernel, const void* stub, LAUNCH_PARAMETERS) {
  return launch(__real_cudaLaunchKernel, stub, stub, LAUNCH_ARGUMENTS);
}

INTERCEPT(cudaLaunchKernel_ptsz, const void* stub, LAUNCH_PARAMETERS) {
  return launch(__real_cudaLaunchKernel_ptsz, stub, stub, LAUNCH_ARGUMENTS);
}

INTERCEPT(cudaMalloc, void** start, size_t bytes) {
  return noted(__real_cudaMalloc(start, padded(bytes)), start, bytes, unwarp_device_memory);
}

INTERCEPT(cudaMallocAsync, void** start, size_t bytes, cudaStream_t stream) {
  const cudaError_t error = __real_cudaMallocAsync(start, padded(bytes), stream);
  return noted(error, start, bytes, unwarp_device_memory);
}

INTERCEPT(cudaMallocAsync_ptsz, void** start, size_t bytes, cudaStream_t stream) {
  const cudaError_t error = __real_cudaMallocAsync_ptsz(start, padded(bytes), stream);
  return noted(error, start, bytes, unwarp_device_memory);
}

INTERCEPT(cudaMallocPitch, void** start, size_t* pitch, size_t width, size_t height) {
  const cudaError_t error = __real_cudaMallocPitch(start, pitch, width, height);
  if (error == cudaSuccess) note_allocation(*start, *pitch * height, unwarp_device_memory);
  return error;
}

INTERCEPT(cudaMalloc3D, cudaPitchedPtr* volume, cudaExtent extent) {
  const cudaError_t error = __real_cudaMalloc3D(volume, extent);
  const size_t rows = extent.height * extent.depth;
  if (error == cudaSuccess)
    note_allocation(volume->ptr, volume->pitch * rows, unwarp_device_memory);
  return error;
}

INTERCEPT(cudaMallocManaged, void** start, size_t bytes, unsigned flags) {
  const cudaError_t error = __real_cudaMallocManaged(start, padded(bytes), flags);
  return noted(error, start, bytes, unwarp_managed_memory);
}

INTERCEPT(cudaMallocHost, void** start, size_t bytes) {
  return noted(__real_cudaMallocHost(start, padded(bytes)), start, bytes, unwarp_pinned_memory);
}

INTERCEPT(cudaHostAlloc, void** start, size_t bytes, unsigned flags) {
  const cudaError_t error = __real_cudaHostAlloc(start, padded(bytes), flags);
  return noted(error, start, bytes, unwarp_pinned_memory);
}

INTERCEPT(cudaHostRegister, void* start, size_t bytes, unsigned flags) {
  const cudaError_t error = __real_cudaHostRegister(start, bytes, flags);
  return noted(error, &start, bytes, unwarp_registered_memory);
}

INTERCEPT(cudaFree, void* start) {
  forget_allocation(start);
  return __real_cudaFree(start);
}

INTERCEPT(cudaFreeAsync, void* start, cudaStream_t stream) {
  forget_allocation(start);
  return __real_cudaFreeAsync(start, stream);
}

INTERCEPT(cudaFreeAsync_ptsz, void* start, cudaStream_t stream) {
  forget_allocation(start);
  return __real_cudaFreeAsync_ptsz(start, stream);
}

INTERCEPT(cudaFreeHost, void* start) {
  forget_allocation(start);
  return __real_cudaFreeHost(start);
}

INTERCEPT(cudaHostUnregister, void* start) {
  forget_allocation(start);
  return __real_cudaHostUnregister(start);
}

INTERCEPT(cudaDeviceReset, void) {
  forget_all_allocations();
  return __real_cudaDeviceReset();
}

INTERCEPT(cudaThreadExit, void) {
  forget_all_allocations();
  return __real_cudaThreadExit();
}
