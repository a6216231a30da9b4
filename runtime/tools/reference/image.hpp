// Where the loader has put this library, and the others.
#ifndef UNWARP_TOOLS_IMAGE_HPP
#define UNWARP_TOOLS_IMAGE_HPP

#include <cstddef>
#include <cstdint>
#include <vector>

namespace unwarp::tools {

struct Segment {
  uintptr_t start;
  size_t bytes;
  bool is_writable;

  bool holds(uintptr_t address) const { return address - start < bytes; }
};

// Those of the module that holds the address, if one does.
std::vector<Segment> segments_around(uintptr_t address);

std::vector<Segment> library_segments();

// This library's, for this OS thread.
Segment thread_local_storage();

}  // namespace unwarp::tools

#endif
