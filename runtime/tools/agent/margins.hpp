// Notices any write to the margins of allocations. They hold zeros, so that a program which reads
// them does no harm, and a comparison cannot see a zero being written there.
#ifndef UNWARP_TOOLS_MARGINS_HPP
#define UNWARP_TOOLS_MARGINS_HPP

#include <cstdint>
#include <vector>

#include "snapshots.hpp"

namespace unwarp::tools {

void paint_margins(const std::vector<Range>& margins);

// For each margin whose paint has changed: its position, and the first address at which it has.
std::vector<std::vector<uintptr_t>> scratches(const std::vector<Range>& margins);

}  // namespace unwarp::tools

#endif
