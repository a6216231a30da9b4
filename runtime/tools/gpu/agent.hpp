// This agent is linked into an original program that nvcc has built. It speaks the part of the
// protocol of ../agent that a recording needs, and runs each launch once, on the GPU.
#ifndef UNWARP_TOOLS_GPU_AGENT_HPP
#define UNWARP_TOOLS_GPU_AGENT_HPP

#include <cuda_runtime_api.h>

#include <functional>

#include "unwarp/observer.h"

namespace unwarp::tools {

struct Launch {
  const void* stub;
  dim3 grid, block;
  void** arguments;
  size_t shared_bytes;
  std::function<cudaError_t()> enqueue;  // The call that the program meant to make.
};

// Gives what `enqueue` gave.
cudaError_t observe(const Launch& launch);

// Memory is noted after it is allocated, and forgotten before it is freed.
void note_allocation(const void* start, size_t bytes, unwarp_memory memory);
void forget_allocation(const void* start);
void forget_all_allocations();

}  // namespace unwarp::tools

#endif
