// The threads that run a grid's blocks.
#ifndef UNWARP_SRC_THREAD_POOL_HPP
#define UNWARP_SRC_THREAD_POOL_HPP

#include <cstdint>

namespace unwarp::runtime {

using RangeFunction = void (*)(const void* context, uint64_t first, uint64_t end);

// UNWARP_THREADS, or else the number of CPUs that the process may use. It counts the caller.
unsigned pool_size();

// Covers [0, count) with calls of `run` on at most `max_threads` threads, the caller among them.
// Ranges start in increasing order, so a block may wait for an earlier one. One call at a time.
void spread(uint64_t count, unsigned max_threads, RangeFunction run, const void* context);

// Whether this thread is inside such a call of `run`.
bool running_blocks();

}  // namespace unwarp::runtime

#endif
