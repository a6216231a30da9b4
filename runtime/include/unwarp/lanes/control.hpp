// What a kernel's control flow needs.
#ifndef UNWARP_LANES_CONTROL_HPP
#define UNWARP_LANES_CONTROL_HPP

#include <cstdio>
#include <cstdlib>

#include "types.hpp"

namespace unwarp::lanes {

template <int W>
UNWARP_LANE_OP bool any(BasicMask<W> mask) {
  return !none(mask);
}

// Ends the program where going on would give a wrong answer. Other blocks may still be running,
// so no destructors do.
[[noreturn]] inline void stop(const char* diagnostic) {
#ifdef UNWARP_IN_PYTHON
  throw diagnostic;  // Ends only the block.
#endif
  std::fflush(nullptr);
  std::fprintf(stderr, "%s\n", diagnostic);
  std::_Exit(1);
}

}  // namespace unwarp::lanes

#endif
