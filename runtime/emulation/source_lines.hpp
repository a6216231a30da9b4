// From an address in the program to a line that the user wrote.
#ifndef UNWARP_EMULATION_SOURCE_LINES_HPP
#define UNWARP_EMULATION_SOURCE_LINES_HPP

#include <optional>
#include <string>

#include "ranges.hpp"

namespace unwarp::emulation {

struct SourceLine {
  std::string path;
  unsigned number;
};

// The innermost line outside our headers and the system's. The callers of `site` count too, if it
// is on the running stack. Nothing without addr2line or a line table.
std::optional<SourceLine> users_line(Site site);

// " at file:line", or nothing: for naming a second place in a fault's cause.
std::string at_line(Site site);

}  // namespace unwarp::emulation

#endif
