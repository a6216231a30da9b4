// The CUDA API's device memory, on the XPU's own API.
#include "unwarp/xpu/device.hpp"

#include "errors.hpp"
#include "xpu/runtime.h"

namespace unwarp::xpu {
namespace {

constexpr unsigned cores_in_cluster = 64;

uint64_t attribute(XPUDeviceAttr which) {
  int device = 0;
  uint64_t value = 0;
  int error = xpu_current_device(&device);
  if (!error) error = xpu_device_get_attr(&value, which, device);
  if (error) runtime::fatal("cannot reach the XPU: %s", xpu_strerror(error));
  return value;
}

const char* name() { return "Kunlun XPU"; }

unsigned cores() { return machine().clusters * machine().cores; }

void* allocate(size_t bytes) {
  void* start = nullptr;
  return xpu_malloc(&start, bytes) == XPU_SUCCESS ? start : nullptr;
}

void release(void* start) { xpu_free(start); }

// Every launch has been waited for.
int copy(void* target, int to_device, const void* source, int from_device, size_t bytes) {
  const auto kind = !to_device    ? XPU_DEVICE_TO_HOST
                    : from_device ? XPU_DEVICE_TO_DEVICE
                                  : XPU_HOST_TO_DEVICE;
  return bytes ? xpu_memcpy(target, source, bytes, kind) : XPU_SUCCESS;
}

constexpr unwarp_accelerator accelerator = {name,    cores, allocate,
                                            release, copy,  /*is_open_to_host=*/0};

// Before the program's own constructors, which may allocate.
__attribute__((constructor(101))) void attach() { unwarp_attach(&accelerator); }

}  // namespace

const unwarp_accelerator& device() { return accelerator; }

// No timings are public. Starting a copy is taken to cost as much as moving 512 bytes.
const scratchpad::Machine& machine() {
  static const scratchpad::Machine found = {unsigned(attribute(XPUATTR_NUM_CLUSTER)),
                                            cores_in_cluster,
                                            cluster_bytes,
                                            64 << 10,
                                            128,
                                            4,
                                            400};
  return found;
}

}  // namespace unwarp::xpu
