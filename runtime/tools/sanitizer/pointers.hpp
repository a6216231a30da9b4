// The checker of accesses that no buffer holds: `out-of-bounds` and `invalid-pointer`.
#ifndef UNWARP_TOOLS_POINTERS_HPP
#define UNWARP_TOOLS_POINTERS_HPP

#include "local_memory.hpp"
#include "shared_memory.hpp"

namespace unwarp::tools {

struct Surroundings {
  const SharedMemory& shared;
  const LocalMemory& locals;
  unsigned thread;
  const Buffer* earlier;  // What the same code last accessed, if that is known.
};

// These return only if the access can go ahead without harm.
void judge_stray(const Access& access, const Surroundings& around);

// The compiler has seen the access leave its variable. Its size is not known.
void judge_overrun(const Access& access, const Surroundings& around);

// Of what is not a live block of the device's heap.
[[noreturn]] void judge_free(uintptr_t address, uintptr_t site);

}  // namespace unwarp::tools

#endif
