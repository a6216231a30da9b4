#include "margins.hpp"

namespace unwarp::tools {
namespace {

// Small as an index and nearly zero as a float. Neighbours differ, so that a copy shows too.
char paint(size_t position, size_t offset) { return offset % 8 ? 0 : 1 + position % 13; }

}  // namespace

void paint_margins(const std::vector<Range>& margins) {
  for (size_t position = 0; position < margins.size(); ++position)
    for (size_t offset = 0; offset < margins[position].bytes; ++offset)
      margins[position].start[offset] = paint(position, offset);
}

std::vector<std::vector<uintptr_t>> scratches(const std::vector<Range>& margins) {
  std::vector<std::vector<uintptr_t>> found;
  for (size_t position = 0; position < margins.size(); ++position) {
    const auto [start, bytes] = margins[position];
    size_t offset = 0;
    while (offset < bytes && start[offset] == paint(position, offset)) ++offset;
    if (offset < bytes) found.push_back({position, reinterpret_cast<uintptr_t>(start + offset)});
  }
  return found;
}

}  // namespace unwarp::tools
