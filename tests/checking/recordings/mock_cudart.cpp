// Stands in for CUDA's runtime library, for on_gpu.cu alone. It keeps the habits that an agent can
// get wrong: the host cannot reach device memory, kernels wait for a synchronization, allocations
// lie back to back, and each thread has a last error.
#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace {

constexpr uintptr_t device_base = uintptr_t(0x123) << 36;
char device_memory[1 << 16];
size_t used;
int managed_memory[64], managed_used;

struct State {
  std::map<const void*, std::string> kernels;
  std::map<const void*, void*> symbols;
  std::map<std::string, void*> variables;
  std::vector<std::function<void()>> queue;
};

State& state() {
  static State* const state = new State;
  return *state;
}

struct {
  dim3 grid, block;
} configuration;
cudaError_t sticky;
thread_local cudaError_t last_error;

cudaError_t fail(cudaError_t error) { return last_error = error; }

template <class Type>
Type* on_host(Type* address) {
  const uintptr_t offset = uintptr_t(address) - device_base;
  return offset < sizeof device_memory ? (Type*)(device_memory + offset) : address;
}

template <class Type>
Type* variable(const char* name) {
  return on_host(static_cast<Type*>(state().variables.at(name)));
}

void* allocate(size_t bytes) {
  const size_t start = used;
  used += (bytes + 255) / 256 * 256;
  return (void*)(device_base + start);
}

std::function<void()> twin_of(const std::string& name, unsigned threads, void** arguments) {
  if (name == "weigh") {
    return [values = on_host(*(float**)arguments[0]), offset = *(char*)arguments[1], threads] {
      for (unsigned i = 0; i < threads; ++i)
        values[i] = values[i] * variable<float>("weights")[i % 2] + offset;
    };
  }
  if (name.find("sum_rows") != name.npos) {
    return [rows = on_host(*(int***)arguments[0]), last = *(size_t*)arguments[1] - 1] {
      *variable<int>("total") += 10 * on_host(rows[0])[last] + 20 * on_host(rows[1])[last];
      ++*variable<int>("rounds");
    };
  }
  return [value = *(int**)arguments[0], step = name == "count" ? 1 : 100] {
    if (value) *value += step;
    if (!value) sticky = cudaErrorLaunchFailure;
  };
}

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(void*) { return (void**)&state(); }
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**) { return 1; }

void __cudaRegisterFunction(void**, const char* stub, char*, const char* name) {
  state().kernels[stub] = name;
}

// The constant has no storage, so asking for its address fails.
void __cudaRegisterVar(void**, char* symbol, char*, const char* name, int, size_t bytes) {
  if (!std::strstr(name, "steps"))
    state().symbols[symbol] = state().variables[name] = allocate(bytes);
}

void __cudaRegisterManagedVar(void**, void** pointer, char*, const char* name) {
  *pointer = state().variables[name] = &managed_memory[managed_used++];
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t, void*) {
  configuration = {grid, block};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, void** stream) {
  *grid = configuration.grid, *block = configuration.block, *shared = 0, *stream = nullptr;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* stub, dim3, dim3 block, void** arguments, size_t,
                             cudaStream_t) {
  if (block.x > 1024) return fail(cudaErrorInvalidConfiguration);
  state().queue.push_back(twin_of(state().kernels.at(stub), block.x, arguments));
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(uintptr_t* handle, const void* stub) {
  *handle = ~uintptr_t(stub);
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(uintptr_t handle, dim3 grid, dim3 block, void** arguments) {
  return cudaLaunchKernel((void*)~handle, grid, block, arguments, 0, nullptr);
}

cudaError_t cudaDeviceSynchronize() {
  for (const auto& kernel : state().queue) kernel();
  state().queue.clear();
  return sticky ? fail(sticky) : cudaSuccess;
}

// It does not wait for kernels, as if they were all in non-blocking streams.
cudaError_t cudaMemcpy(void* target, const void* source, size_t bytes, cudaMemcpyKind) {
  std::memcpy(on_host(target), on_host(source), bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* source, size_t bytes, size_t,
                               cudaMemcpyKind kind) {
  return cudaMemcpy(state().symbols.at(symbol), source, bytes, kind);
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  if (!state().symbols.count(symbol)) return fail(cudaErrorInvalidSymbol);
  *address = state().symbols[symbol];
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
  const bool is_managed = uintptr_t(address) - uintptr_t(managed_memory) < sizeof managed_memory;
  attributes->type = is_managed ? cudaMemoryTypeManaged : cudaMemoryTypeUnregistered;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** start, size_t bytes) {
  *start = allocate(bytes);
  return cudaSuccess;
}

cudaError_t cudaMallocPitch(void** start, size_t* pitch, size_t, size_t height) {
  return cudaMalloc(start, (*pitch = 512) * height);
}

cudaError_t cudaMallocManaged(void** start, size_t, unsigned) {
  *start = &managed_memory[32];
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int) {
  std::strcpy(properties->name, "Mock GPU");
  return cudaSuccess;
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = last_error;
  last_error = cudaSuccess;
  return error;
}

cudaError_t cudaFree(void*) { return cudaSuccess; }
cudaError_t cudaGetDeviceCount(int* count) { return *count = 1, cudaSuccess; }
cudaError_t cudaGetDevice(int* device) { return *device = 0, cudaSuccess; }
cudaError_t cudaSetDevice(int device) {
  return device ? fail(cudaErrorInvalidDevice) : cudaSuccess;
}
const char* cudaGetErrorString(cudaError_t) { return "a mock error"; }

// The names that a program uses if each of its threads has a default stream.
#define ALIAS(name, suffix) decltype(name) name##suffix __attribute__((alias(#name)))
ALIAS(__cudaLaunchKernel, _ptsz);
ALIAS(cudaLaunchKernel, _ptsz);
ALIAS(cudaMemcpy, _ptds);
ALIAS(cudaMemcpyToSymbol, _ptds);
}
