// Address space in which allocations lie too far apart for an index to lead from one to another.
#ifndef UNWARP_TOOLS_ARENA_HPP
#define UNWARP_TOOLS_ARENA_HPP

#include <cstddef>
#include <cstdint>
#include <map>

namespace unwarp::tools {

// Zeroed memory that costs nothing until it is touched.
void* reserve(size_t bytes);

// All of it can be read and written, so a kernel can go on after a stray access.
class Arena {
 public:
  Arena();

  // Zeroed, or 0 if there is no room. Addresses are used again only after all have been used.
  uintptr_t take(size_t bytes);
  void give_back(uintptr_t start);

  bool holds(uintptr_t address) const { return address - start_ < bytes_; }

 private:
  uintptr_t start_, next_;
  size_t bytes_, taken_ = 0;
  std::map<uintptr_t, uintptr_t> ends_;
};

}  // namespace unwarp::tools

#endif
