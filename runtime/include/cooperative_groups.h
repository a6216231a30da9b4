// Cooperative groups, for the thread block only. The translator lowers these bodies.
#ifndef UNWARP_COOPERATIVE_GROUPS_H
#define UNWARP_COOPERATIVE_GROUPS_H

#include "cuda_runtime.h"

#if defined(__cplusplus) && defined(__CUDACC__)
#include "device_launch_parameters.h"
#include "unwarp/cuda/barriers.hpp"

namespace cooperative_groups {

class thread_block {
 public:
  static void sync() { __syncthreads(); }
  static unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned size() { return num_threads(); }
  static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  static dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  static dim3 group_dim() { return dim_threads(); }
};

inline thread_block this_thread_block() { return thread_block{}; }
inline void sync(const thread_block&) { __syncthreads(); }

}  // namespace cooperative_groups
#elif defined(__cplusplus)
// Headers shared with .cpp files often make an alias of the namespace.
namespace cooperative_groups {}
#endif

#endif
