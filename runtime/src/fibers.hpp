// Running a kernel's original text, with one fiber for each CUDA thread.
#ifndef UNWARP_SRC_FIBERS_HPP
#define UNWARP_SRC_FIBERS_HPP

#include "unwarp/abi.h"

namespace unwarp::runtime {

struct FiberGrid {
  unwarp_dim3 grid, block;
  void (*run_thread)(void* context);
  void* context;
  unsigned order = 0;  // Of blocks, warps and lanes: see unwarp_reference_run.
};

void run_on_fibers(const FiberGrid& job);

}  // namespace unwarp::runtime

#endif
