// Turns the host's signals into faults, where the emulation is their cause.
#ifndef UNWARP_XPU_SIGNALS_HPP
#define UNWARP_XPU_SIGNALS_HPP

namespace unwarp::xpu::emulator {

// Other signals still go to the handlers that were there before.
void explain_signals();

}  // namespace unwarp::xpu::emulator

#endif
