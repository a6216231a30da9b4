#include "device.hpp"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <thread>

#include "../common/lasting.hpp"
#include "catalog.hpp"

namespace unwarp::tools {
namespace {

int current_device() {
  int device;
  require(cudaGetDevice(&device), "finding the current device");
  return device;
}

// For calls that may fail harmlessly. Each thread has a last error of its own.
template <class Calls>
void on_another_thread(Calls calls) {
  std::thread([&calls, device = current_device()] {
    require(cudaSetDevice(device), "choosing the device");
    calls();
  }).join();
}

cudaMemoryType memory_type(const void* address) {
  cudaPointerAttributes attributes;
  const bool is_known = cudaPointerGetAttributes(&attributes, address) == cudaSuccess;
  return is_known ? attributes.type : cudaMemoryTypeUnregistered;
}

// Null for a constant that the compiler has left out of the device's memory.
const void* address_of(const NamedVariable& variable) {
  const void* symbol = variable.symbol();
  void* address;
  const cudaError_t error = cudaGetSymbolAddress(&address, symbol);
  if (error == cudaSuccess) return address;
  if (memory_type(symbol) == cudaMemoryTypeManaged) return symbol;
  if (!variable.is_const) require(error, (std::string("finding ") + variable.key).c_str());
  return nullptr;
}

}  // namespace

void require(cudaError_t error, const char* step) {
  if (error == cudaSuccess) return;
  std::fflush(stdout);
  std::fprintf(stderr, "unwarp: error: CUDA reports '%s' on %s\n", cudaGetErrorString(error), step);
  std::_Exit(1);
}

std::string device_name() {
  const int device = current_device();
  std::string& name = lasting<std::map<int, std::string>>()[device];
  if (name.empty()) {
    cudaDeviceProp properties;
    require(cudaGetDeviceProperties(&properties, device), "describing the device");
    name = properties.name;
  }
  return name;
}

std::vector<Json> describe_variables() {
  std::vector<Json> described;
  if (named_variables().empty()) return described;
  on_another_thread([&] {
    for (const NamedVariable& variable : named_variables())
      if (const void* address = address_of(variable))
        described.push_back(Json()
                                .add("name", variable.key)
                                .add("address", address)
                                .add("bytes", variable.bytes)
                                .add("const", variable.is_const));
  });
  return described;
}

std::string read_memory(const void* address, size_t bytes) {
  std::string copy(bytes, '\0');
  require(cudaMemcpy(copy.data(), address, bytes, cudaMemcpyDefault), "reading device memory");
  return copy;
}

bool is_known_to_cuda(const void* address) {
  cudaMemoryType type;
  on_another_thread([&] { type = memory_type(address); });
  return type != cudaMemoryTypeUnregistered;
}

}  // namespace unwarp::tools
