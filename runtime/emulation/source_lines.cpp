#include "source_lines.hpp"

#include <execinfo.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "binutils.hpp"
#include "faults.hpp"
#include "modules.hpp"

namespace unwarp::emulation {
namespace {

constexpr int max_frames = 64;
constexpr std::string_view library_folders[] = {
    "xpu/sdk/", "mt3000/sdk/", "include/unwarp/", "/usr/include/", "/include/c++/",
};

bool is_users(const SourceLine& line) {
  return std::none_of(
      std::begin(library_folders), std::end(library_folders),
      [&](std::string_view folder) { return line.path.find(folder) != line.path.npos; });
}

// `site`, and then its callers.
std::vector<Site> calls_from(Site site) {
  void* frames[max_frames];
  const int count = backtrace(frames, max_frames);
  std::vector<Site> calls = {site};
  bool is_caller = false;
  for (int number = 0; number < count; ++number) {
    const Site frame = address_of(frames[number]);
    if (is_caller) calls.push_back(frame);
    // The frame that a signal interrupted has its instruction's address, not the one after it.
    is_caller |= frame == site || frame + 1 == site;
  }
  return calls;
}

// Innermost first: inlining gives one address several lines.
std::vector<SourceLine> lines_at(Site site) {
  std::vector<SourceLine> lines;
  const auto module = module_at(site - 1);
  if (!module) return lines;
  const std::string offset = text("%#zx", site - 1 - module->bias);
  for_each_output_line(
      {"addr2line", "-i", "-e", module->path, offset}, [&](std::string_view answer) {
        const size_t colon = answer.rfind(':');
        // The C library's own paths are relative, and name no file that the user has.
        if (colon == answer.npos || answer[0] == '?' || answer[0] == '.') return;
        const unsigned number = std::atoi(std::string(answer.substr(colon + 1)).c_str());
        if (number) lines.push_back({std::string(answer.substr(0, colon)), number});
      });
  return lines;
}

}  // namespace

std::optional<SourceLine> users_line(Site site) {
  std::optional<SourceLine> innermost;
  for (const Site call : calls_from(site)) {
    for (const SourceLine& line : lines_at(call)) {
      if (is_users(line)) return line;
      if (!innermost) innermost = line;
    }
  }
  return innermost;
}

std::string at_line(Site site) {
  const auto line = users_line(site);
  if (!line) return {};
  return text(" at %s:%u", line->path.substr(line->path.rfind('/') + 1).c_str(), line->number);
}

}  // namespace unwarp::emulation
