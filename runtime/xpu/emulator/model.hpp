// The counts and capacities of the emulated device.
#ifndef UNWARP_XPU_MODEL_HPP
#define UNWARP_XPU_MODEL_HPP

#include <cstddef>
#include <cstdint>

// Makes the headers of the SDK declare their calls, instead of defining them for the CPU.
#define UNWARP_XPU_EMULATOR

namespace unwarp::xpu::emulator {

struct Model {
  const char* name;
  int generation;
  int product;  // XPUATTR_MODEL
  int clusters, matrix_engines;
  uint64_t main_bytes, l3_bytes;
};

// Defined by the one file of models/ that is linked.
extern const Model model __attribute__((visibility("hidden")));

// These are the same in both generations.
constexpr int max_cores = 64, max_clusters = 255;
constexpr size_t max_argument_bytes = 512;
constexpr size_t local_capacity = 8 << 10, group_capacity = 32 << 10, shared_capacity = 256 << 10;

}  // namespace unwarp::xpu::emulator

#endif
