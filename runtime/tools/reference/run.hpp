// One run of a kernel, and what all of its OS threads share.
#ifndef UNWARP_TOOLS_RUN_HPP
#define UNWARP_TOOLS_RUN_HPP

#include <atomic>
#include <chrono>

#include "unwarp/reference.h"
#include "unwarp/reference_traits.h"

namespace unwarp::tools {

using Clock = std::chrono::steady_clock;

struct Run : unwarp_reference_run {
  unwarp_kernel_traits traits;
  unsigned concurrent_blocks;
  Clock::time_point deadline;  // For being abandoned.
  std::atomic<bool> is_abandoned{false};
};

}  // namespace unwarp::tools

#endif
