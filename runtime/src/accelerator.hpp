// The device that this program was ported to, unless that is the CPU.
#ifndef UNWARP_SRC_ACCELERATOR_HPP
#define UNWARP_SRC_ACCELERATOR_HPP

#include "unwarp/accelerator.h"

namespace unwarp::runtime {

inline const unwarp_accelerator* accelerator = nullptr;

}  // namespace unwarp::runtime

#endif
