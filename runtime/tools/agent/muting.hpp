// Keeps a kernel that runs again from printing again.
#ifndef UNWARP_TOOLS_MUTING_HPP
#define UNWARP_TOOLS_MUTING_HPP

#include <cstdio>

namespace unwarp::tools {

// While it lasts, what kernels write to stdout is dropped, and stderr goes to unwarp alone. Other
// threads are heard.
class Muting {
 public:
  explicit Muting(bool (*is_in_kernel)());
  Muting(const Muting&) = delete;
  Muting& operator=(const Muting&) = delete;
  ~Muting();
};

}  // namespace unwarp::tools

#endif
