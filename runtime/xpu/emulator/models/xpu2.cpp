#include "../model.hpp"
#include "xpu/defs.h"

namespace unwarp::xpu::emulator {

// The size of main memory is assumed.
const Model model = {"xpu2", 2, R200, 8, 6, uint64_t{16} << 30, 64 << 20};

}  // namespace unwarp::xpu::emulator
