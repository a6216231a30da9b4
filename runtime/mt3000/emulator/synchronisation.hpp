// The barrier behind every call that has one.
#ifndef UNWARP_MT3000_SYNCHRONISATION_HPP
#define UNWARP_MT3000_SYNCHRONISATION_HPP

#include "dsp.hpp"

namespace unwarp::emulation::mt3000 {

// Waits until `count` cores are at the barrier.
void meet(Dsp& core, unsigned barrier, unsigned count);

}  // namespace unwarp::emulation::mt3000

#endif
