// The agent's own calls to CUDA. None of them changes what cudaGetLastError tells the program.
#ifndef UNWARP_TOOLS_GPU_DEVICE_HPP
#define UNWARP_TOOLS_GPU_DEVICE_HPP

#include <cuda_runtime_api.h>

#include <string>
#include <vector>

#include "../common/json.hpp"

namespace unwarp::tools {

// Ends the program on an error, since what would be recorded afterwards cannot be trusted.
void require(cudaError_t error, const char* step);

// These are about the calling thread's current device.
std::string device_name();
std::vector<Json> describe_variables();

std::string read_memory(const void* address, size_t bytes);
bool is_known_to_cuda(const void* address);

}  // namespace unwarp::tools

#endif
