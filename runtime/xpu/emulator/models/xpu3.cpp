#include "../model.hpp"
#include "xpu/defs.h"

namespace unwarp::xpu::emulator {

// The size of L3 is assumed to be XPU2's.
const Model model = {"xpu3", 3, KL3, 12, 12, uint64_t{96} << 30, 64 << 20};

}  // namespace unwarp::xpu::emulator
