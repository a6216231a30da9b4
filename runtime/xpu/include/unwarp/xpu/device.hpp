// The XPU, as the CUDA API and a launch see it.
#ifndef UNWARP_XPU_DEVICE_HPP
#define UNWARP_XPU_DEVICE_HPP

#include <unwarp/accelerator.h>

#include <unwarp/scratchpad/planning.hpp>

namespace unwarp::xpu {

// What a kernel may use of a cluster's 256 KiB. The rest is for its lock.
constexpr unsigned cluster_bytes = (256 << 10) - 64;

const unwarp_accelerator& device();
const scratchpad::Machine& machine();

}  // namespace unwarp::xpu

#endif
