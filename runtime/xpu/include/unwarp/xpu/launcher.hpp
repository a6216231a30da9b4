// Starts ported kernels, on the card or on the emulator.
#ifndef UNWARP_XPU_LAUNCHER_HPP
#define UNWARP_XPU_LAUNCHER_HPP

#include <unwarp/scratchpad/launch.hpp>

#include "device.hpp"
#include "xpu/runtime.h"

#ifdef UNWARP_VENDOR_SDK
#define UNWARP_XPU_START(kernel, name, launch, clusters, cores, ...) \
  kernel<<<clusters, cores>>>(__VA_ARGS__)
#else
#include "xpu/emulator.h"
#define UNWARP_XPU_START(kernel, name, launch, clusters, cores, ...) \
  ::unwarp::scratchpad::emulate(name, launch, kernel, clusters, cores, __VA_ARGS__)
#endif

// Runs the kernel to its end.
#define UNWARP_XPU_LAUNCH(kernel, launch, ...)                                        \
  (UNWARP_XPU_START(kernel, launch.name(), launch, launch.clusters(), launch.cores(), \
                    __VA_ARGS__),                                                     \
   ::unwarp::scratchpad::wait_for_kernel())

namespace unwarp::scratchpad {

static inline Launch launch_of(const unwarp_launch* call) {
  return Launch(*call, xpu::device(), xpu::machine(), UNWARP_RAISES);
}

static inline void wait_for_kernel() {
  if (const int error = xpu_wait()) unwarp_report_failure(xpu_strerror(error));
}

#ifndef UNWARP_VENDOR_SDK
template <class Kernel, class... Arguments>
void emulate(const char* name, const Launch& launch, Kernel kernel, int clusters, int cores,
             const Arguments&... arguments) {
  std::vector<xpu::NamedBuffer> buffers;
  for (const Launch::Buffer& buffer : launch.buffers())
    buffers.push_back({buffer.name, buffer.address});
  xpu::emulate({name, buffers.data(), buffers.size(), true, launch.raises()}, kernel, clusters,
               cores, nullptr, arguments...);
}
#endif

// Brings the clusters' partial results into the buffer.
static inline void merge_results(Launch& launch, size_t buffer, Operation operation,
                                 Operand operand) {
  char* const pointer = launch.buffers()[buffer].address;
  if (!pointer) return;
  const Extent extent = launch.extent(buffer);
  const int cores = 1 + (extent.before + extent.after) / 512, clusters = launch.clusters();
  UNWARP_XPU_START(merge_partials, launch.name(), launch, 1, cores, pointer, extent, operation,
                   operand, launch.partial_results(buffer), clusters);
  wait_for_kernel();
}

}  // namespace unwarp::scratchpad

#endif
