#include "reports.hpp"

#include <unistd.h>
#include <unwind.h>

#include <cstdlib>

#include "../common/frames.hpp"
#include "device_launch_parameters.h"
#include "grid.hpp"

namespace unwarp::tools {
namespace {

constexpr size_t most_frames = 24;

Json frame_before(uintptr_t site) { return frame_at(reinterpret_cast<void*>(site - 1)); }

std::vector<Json> current_frames(uintptr_t site) {
  const auto add_frame = [](_Unwind_Context* frame, void* context) {
    auto& frames = *static_cast<std::vector<Json>*>(context);
    if (const uintptr_t site = _Unwind_GetIP(frame)) frames.push_back(frame_before(site));
    return frames.size() < most_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  std::vector<Json> frames;
  if (site) frames.push_back(frame_before(site));
  _Unwind_Backtrace(add_frame, &frames);
  return frames;
}

}  // namespace

Json party(uint64_t block, unsigned thread, uintptr_t site) {
  return Json()
      .add("block", runtime::index_at(block, {gridDim.x, gridDim.y, gridDim.z}))
      .add("thread", runtime::index_at(thread, {blockDim.x, blockDim.y, blockDim.z}))
      .add("frames", std::vector{frame_before(site)});
}

Json finding(const char* code, const char* cause, uintptr_t site) {
  Json found;
  found.add("code", code).add("cause", cause).add("block", blockIdx).add("thread", threadIdx);
  return found.add("frames", current_frames(site));
}

uint64_t current_block() {
  return (uint64_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

void report(const Json& finding) { send_report(finding.text().c_str()); }

void report_and_exit(const Json& finding) {
  flockfile(stdout);  // Other threads that have come here wait, and add nothing.
  std::fflush(stdout);
  report_held_findings();
  report(finding);
  std::_Exit(1);
}

}  // namespace unwarp::tools
