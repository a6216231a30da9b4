// The runtime API, from a plain C++ file.
#include <cuda_runtime.h>

#include <cstdint>
#include <cstring>
#include <thread>

#include "check.hpp"

__constant__ int taps[4] = {1, 2, 3, 4};
__constant__ const int fixed_taps[2] = {5, 6};
__device__ volatile int flag;

CASE(allocations_are_aligned_and_tracked) {
  size_t before, after, total;
  OK(cudaMemGetInfo(&before, &total));
  char* memory;
  OK(cudaMalloc(&memory, 1001));
  CHECK(reinterpret_cast<uintptr_t>(memory) % 256 == 0);
  OK(cudaMemGetInfo(&after, &total));
  CHECK(before - after == 1001);
  FAILS(cudaFree(memory + 1), cudaErrorInvalidValue);
  FAILS(cudaFreeHost(memory), cudaErrorInvalidValue);
  OK(cudaFree(memory));
  FAILS(cudaFree(memory), cudaErrorInvalidValue);
  FAILS(cudaMalloc(&memory, SIZE_MAX), cudaErrorMemoryAllocation);
  FAILS(cudaMallocPitch(&memory, &total, size_t{1} << 40, size_t{1} << 40),
        cudaErrorMemoryAllocation);
  OK(cudaMalloc(&memory, 0));
  CHECK(memory == nullptr);
}

CASE(copies_are_checked) {
  int host[5] = {1, 2, 3, 4, 5}, back[5] = {}, *device;
  OK(cudaMalloc(&device, 16));
  OK(cudaMemcpy(device, host, 16, cudaMemcpyHostToDevice));
  FAILS(cudaMemcpy(device, host, 20, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(back, device + 1, 16, cudaMemcpyDefault), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(back, device, 16, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(nullptr, device, 16, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(back, device, 16, cudaMemcpyKind(7)), cudaErrorInvalidMemcpyDirection);
  FAILS(cudaMemset(device, 0, 17), cudaErrorInvalidValue);
  FAILS(cudaMemset(device, 0, SIZE_MAX), cudaErrorInvalidValue);
  CHECK(back[0] == 0);
  OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  OK(cudaMemset(device + 3, 0x101, 4));
  OK(cudaMemcpy(back, device, 16, cudaMemcpyDefault));
  CHECK(back[2] == 3 && back[3] == 0x01010101 && back[4] == 0);
  OK(cudaFree(device));
  FAILS(cudaMemcpy(back, device, 4, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
}

CASE(boxes_keep_their_place) {
  char host[2][3][4], back[4][5][6];
  for (int cell = 0; cell < 24; ++cell) host[cell / 12][cell / 4 % 3][cell % 4] = char(cell);
  const cudaExtent whole = make_cudaExtent(6, 5, 4);
  cudaPitchedPtr device;
  OK(cudaMalloc3D(&device, whole));
  OK(cudaMemset3D(device, 99, whole));

  cudaMemcpy3DParms in = {}, out = {};
  in.srcPtr = make_cudaPitchedPtr(host, 4, 4, 3), in.srcPos = make_cudaPos(1, 1, 0);
  in.dstPtr = device, in.dstPos = make_cudaPos(2, 3, 1);
  in.extent = make_cudaExtent(3, 2, 2), in.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&in));
  out.srcPtr = device, out.dstPtr = make_cudaPitchedPtr(back, 6, 6, 5);
  out.extent = whole, out.kind = cudaMemcpyDeviceToHost;
  OK(cudaMemcpy3D(&out));
  for (int z = 0; z < 4; ++z)
    for (int y = 0; y < 5; ++y)
      for (int x = 0; x < 6; ++x) {
        const bool inside = z >= 1 && z < 3 && y >= 3 && x >= 2 && x < 5;
        CHECK(back[z][y][x] == (inside ? host[z - 1][y - 2][x - 1] : 99));
      }

  in.dstPos.z = 3;
  FAILS(cudaMemcpy3D(&in), cudaErrorInvalidValue);
  FAILS(cudaMemcpy2D(device.ptr, device.pitch, host, 3, 4, 2, cudaMemcpyHostToDevice),
        cudaErrorInvalidPitchValue);
}

CASE(symbols_are_variables) {
  int values[4] = {70, 80}, local = 0;
  OK(cudaMemcpyToSymbol(taps, values, 8, 4));
  CHECK(taps[0] == 1 && taps[1] == 70 && taps[2] == 80 && taps[3] == 4);
  OK(cudaMemcpyToSymbol(flag, values, 4));
  CHECK(flag == 70);
  OK(cudaMemcpyFromSymbol(values, static_cast<const void*>(fixed_taps), 4, 4));
  CHECK(values[0] == 6);
  size_t bytes;
  void* address;
  OK(cudaGetSymbolSize(&bytes, taps));
  OK(cudaGetSymbolAddress(&address, taps));
  CHECK(bytes == 16 && address == taps);
  OK(cudaMemset(address, 0, 4));
  CHECK(taps[0] == 0);

  FAILS(cudaMemcpyToSymbol(taps, values, 16, 4), cudaErrorInvalidValue);
  FAILS(cudaMemcpyFromSymbol(values, taps, 8, SIZE_MAX), cudaErrorInvalidValue);
  FAILS(cudaMemcpyToSymbol(taps, values, 4, 0, cudaMemcpyDeviceToHost),
        cudaErrorInvalidMemcpyDirection);
  FAILS(cudaMemcpyToSymbol("taps", values, 4), cudaErrorInvalidSymbol);
  FAILS(cudaMemcpyFromSymbol(values, "taps", 4), cudaErrorInvalidSymbol);
  FAILS(cudaMemcpyToSymbol(local, values, 4), cudaErrorInvalidSymbol);
  FAILS(cudaMemcpyToSymbol(fixed_taps, values, 4), cudaErrorInvalidSymbol);
}

static cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

CASE(kinds_of_memory_are_told_apart) {
  char plain[64] = {}, *device, *managed, *pinned, *mapped;
  OK(cudaMallocAsync(&device, 8, cudaStreamPerThread));
  OK(cudaMallocManaged(&managed, 8));
  OK(cudaHostAlloc(&pinned, 8, cudaHostAllocMapped));
  CHECK(type_of(device + 7) == cudaMemoryTypeDevice && type_of(managed) == cudaMemoryTypeManaged);
  CHECK(type_of(pinned) == cudaMemoryTypeHost && type_of(plain) == cudaMemoryTypeUnregistered);
  OK(cudaMemPrefetchAsync(managed, 8, cudaCpuDeviceId));
  FAILS(cudaMemPrefetchAsync(device, 8, 0), cudaErrorInvalidValue);
  FAILS(cudaMemAdvise(managed, 8, cudaMemAdviseSetAccessedBy, 1), cudaErrorInvalidDevice);
  FAILS(cudaFree(pinned), cudaErrorInvalidValue);

  FAILS(cudaHostGetDevicePointer(&mapped, plain, 0), cudaErrorInvalidValue);
  OK(cudaHostRegister(plain + 8, 32, cudaHostRegisterMapped));
  FAILS(cudaHostRegister(plain, 9, 0), cudaErrorHostMemoryAlreadyRegistered);
  OK(cudaHostGetDevicePointer(&mapped, plain + 9, 0));
  CHECK(mapped == plain + 9);
  OK(cudaHostUnregister(plain + 8));
  FAILS(cudaHostUnregister(plain + 8), cudaErrorHostMemoryNotRegistered);
}

CASE(streams_and_events_are_handles) {
  cudaStream_t stream;
  int least, greatest, priority;
  unsigned flags;
  OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  OK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
  OK(cudaStreamGetPriority(stream, &priority));
  OK(cudaStreamGetFlags(stream, &flags));
  CHECK(priority == greatest && greatest < least && flags == cudaStreamNonBlocking);

  cudaEvent_t start, stop, untimed;
  float forward, backward;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&stop));
  OK(cudaEventCreate(&untimed, cudaEventDisableTiming));
  OK(cudaEventRecord(start, stream));
  FAILS(cudaEventElapsedTime(&forward, start, stop), cudaErrorInvalidResourceHandle);
  OK(cudaEventRecord(stop));
  OK(cudaEventRecord(untimed));
  FAILS(cudaEventElapsedTime(&forward, start, untimed), cudaErrorInvalidResourceHandle);
  OK(cudaEventElapsedTime(&forward, start, stop));
  OK(cudaEventElapsedTime(&backward, stop, start));
  CHECK(forward >= 0 && backward == -forward);

  cudaStream_t called_in = nullptr;
  const auto note = [](cudaStream_t in, cudaError_t, void* out) { *(cudaStream_t*)out = in; };
  OK(cudaStreamAddCallback(stream, note, &called_in, 0));
  CHECK(called_in == stream);

  OK(cudaEventDestroy(stop));
  FAILS(cudaStreamWaitEvent(stream, stop), cudaErrorInvalidResourceHandle);
  OK(cudaStreamDestroy(stream));
  FAILS(cudaStreamSynchronize(stream), cudaErrorInvalidResourceHandle);
  FAILS(cudaStreamDestroy(nullptr), cudaErrorInvalidResourceHandle);
}

CASE(last_error_belongs_to_its_thread) {
  CHECK(cudaSetDevice(1) == 101);
  std::thread([] { OK(cudaGetLastError()); }).join();
  OK(cudaDeviceSynchronize());
  CHECK(cudaPeekAtLastError() == 101 && cudaGetLastError() == 101 && cudaGetLastError() == 0);
  CHECK(std::string(cudaGetErrorName(cudaError_t(710))) == "cudaErrorAssert");
  CHECK(std::string(cudaGetErrorString(cudaErrorMemoryAllocation)) == "out of memory");
}

CASE(device_is_described_and_reset) {
  cudaDeviceProp device;
  int value;
  OK(cudaGetDeviceProperties(&device, 0));
  CHECK(device.major == 8 && device.warpSize == 32 && device.sharedMemPerBlock == 49152);
  CHECK(device.multiProcessorCount == std::atoi(std::getenv("UNWARP_THREADS")));
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxBlockDimZ, 0));
  CHECK(value == 64);
  FAILS(cudaDeviceGetAttribute(&value, cudaDeviceAttr(0), 0), cudaErrorInvalidValue);
  FAILS(cudaGetDeviceProperties(&device, 1), cudaErrorInvalidDevice);
  FAILS(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceBlockingSync), cudaErrorInvalidValue);

  size_t limit;
  void* memory;
  OK(cudaMalloc(&memory, 1));
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 8192));
  OK(cudaThreadGetLimit(&limit, cudaLimitStackSize));
  CHECK(limit == 8192);
  OK(cudaThreadExit());
  OK(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
  CHECK(limit == 1024);
  FAILS(cudaFree(memory), cudaErrorInvalidValue);
}
