// The variables of the kernels' code. The build links them into sections of their own, with gaps.
#ifndef UNWARP_TOOLS_STATICS_HPP
#define UNWARP_TOOLS_STATICS_HPP

#include <string>
#include <vector>

#include "../reference/image.hpp"

namespace unwarp::tools {

struct Symbol {
  uintptr_t start;
  size_t bytes;
  std::string name;
};

// Shared variables and their section start at offsets into thread-local storage.
struct Statics {
  Statics();  // Reads the library's own file.

  std::vector<Symbol> shared, global;
  Segment shared_section = {};
  std::vector<Segment> global_sections;
};

}  // namespace unwarp::tools

#endif
