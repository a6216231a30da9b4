// Starts ported kernels, on the machine or on the emulator.
#ifndef UNWARP_MT3000_LAUNCHER_HPP
#define UNWARP_MT3000_LAUNCHER_HPP

#include <cstdint>
#include <type_traits>
#include <unwarp/scratchpad/launch.hpp>

namespace unwarp::mt3000 {

const unwarp_accelerator& device();
const scratchpad::Machine& machine();

// A kernel's argument. A value is the low bits of its word.
struct Word {
  template <class Value>
  Word(Value value) {
    static_assert(sizeof value <= sizeof bits);
    if constexpr (std::is_integral_v<Value>)
      bits = value;
    else
      std::memcpy(&bits, &value, sizeof value);
  }

  uint64_t bits = 0;
};

// Runs the kernel to its end.
void run(const scratchpad::Launch& launch, const char* kernel, std::initializer_list<Word> scalars,
         std::initializer_list<Word> pointers);

static inline scratchpad::Launch launch_of(const unwarp_launch* call) {
  return scratchpad::Launch(*call, device(), machine(), UNWARP_RAISES);
}

}  // namespace unwarp::mt3000

#endif
