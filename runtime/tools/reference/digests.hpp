// Hashes of what a kernel can change.
#ifndef UNWARP_TOOLS_DIGESTS_HPP
#define UNWARP_TOOLS_DIGESTS_HPP

#include <cstdint>

#include "run.hpp"

namespace unwarp::tools {

// Of the current thread's registers, and of its stack from the caller's frame upward.
uint64_t thread_digest(const char* stack_top);

// Of the block that this OS thread is running.
uint64_t shared_memory_digest();

// One call at a time.
uint64_t global_memory_digest(const Run& run);

}  // namespace unwarp::tools

#endif
