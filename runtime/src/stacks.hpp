// The pool of fiber stacks.
#ifndef UNWARP_SRC_STACKS_HPP
#define UNWARP_SRC_STACKS_HPP

#include <vector>

#include "limits.hpp"

namespace unwarp::runtime {

// All that a CUDA thread may use, and room for the C library's calls. Untouched pages cost nothing.
constexpr size_t fiber_stack_bytes = max_stack_bytes + (64 << 10);

// A stack and its guard are two mappings, and Linux allows a process 65,530 by default.
constexpr unsigned max_fiber_stacks = 16384;

// Stacks on loan from the pool, each with a guard below it.
class Stacks {
 public:
  explicit Stacks(size_t count);
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;
  ~Stacks();

  char* operator[](size_t number) const { return stacks_[number]; }

 private:
  std::vector<char*> stacks_;
};

}  // namespace unwarp::runtime

#endif
