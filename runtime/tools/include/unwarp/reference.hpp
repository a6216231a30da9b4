// What the text of a reference uses besides CUDA: all that was added to the user's original.
#ifndef UNWARP_REFERENCE_HPP
#define UNWARP_REFERENCE_HPP

#include <limits>
#include <unwarp/cuda.hpp>

namespace unwarp::reference {

void bind_instance(const InstanceKey& key, const void* kernel, unwarp_caller caller);

// An instance that takes a lambda can be named only in its own body, so it enrols from there.
template <InstanceKey& Key, class Pointer, Pointer Kernel>
struct Enrolment {
  __attribute__((constructor(101))) static void enrol() {
    bind_instance(Key, (const void*)Kernel, ::unwarp::detail::caller_of(Kernel));
  }
};

// Wraps the operand of a conversion to an integer. Out of range, a GPU gives the nearest value of
// 32 or 64 bits. For NaN it gives 0 from float to 32 bits, and otherwise only the top bit.
template <class Integer, class Operand>
constexpr auto saturated(Operand value) {
  if constexpr (std::is_floating_point_v<Operand>) {
    using Narrowest = std::conditional_t<std::is_signed_v<Integer>, int, unsigned>;
    using Wide = std::conditional_t<(sizeof(Integer) < 4), Narrowest, Integer>;
    using Limits = std::numeric_limits<Wide>;
    if (value != value) {
      constexpr auto top_bit = std::numeric_limits<std::make_signed_t<Wide>>::min();
      return static_cast<Integer>(sizeof(Wide) == 4 && sizeof(Operand) == 4 ? 0 : top_bit);
    }
    if (value <= static_cast<Operand>(Limits::min())) return static_cast<Integer>(Limits::min());
    if (value >= static_cast<Operand>(Limits::max() / 2 + 1) * 2)
      return static_cast<Integer>(Limits::max());
    return static_cast<Integer>(static_cast<Wide>(value));
  } else {
    return value;
  }
}

}  // namespace unwarp::reference

#endif
