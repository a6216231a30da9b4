// Atomics on memory that other blocks can reach. Lanes that follow each other to one address share
// one locked instruction, and get the results that they would have had one after the other.
#ifndef UNWARP_LANES_ATOMICS_HPP
#define UNWARP_LANES_ATOMICS_HPP

#include "address.hpp"

namespace unwarp::lanes {
namespace detail {

// Calls visit(address, lanes) for each run of active lanes that have one address.
template <class Pointers, int W, class Visit>
UNWARP_LANE_OP void for_each_address(const Pointers& address, BasicMask<W> mask, Visit visit) {
  if constexpr (is_scalar<Pointers>) {
    if (mask) visit(address, mask.bits);
  } else {
    for (std::uint32_t left = mask.bits; left != 0;) {
      const auto cell = address[lowest_bit(left)];
      const std::uint32_t before = left;
      do left &= left - 1;
      while (left != 0 && address[lowest_bit(left)] == cell);
      visit(cell, before ^ left);
    }
  }
}

template <class Update, int W, class Pointers, class... Operands>
UNWARP_LANE_OP auto update_each(Update update, BasicMask<W> mask, const Pointers& address,
                                const Operands&... operands) {
  using T = std::remove_pointer_t<ValueOf<Pointers>>;
  BasicLanes<T, W> results{};
  for_each_address(address, mask, [&](T* cell, std::uint32_t lanes) UNWARP_INLINED {
    T old, next;
    __atomic_load(cell, &old, __ATOMIC_ACQUIRE);
    do {
      next = old;
      for (std::uint32_t left = lanes; left != 0; left &= left - 1)
        results.set(lowest_bit(left), update(&next, lane_of(operands, lowest_bit(left))...));
      // Most minima and maxima change nothing, and need not own the cache line.
    } while (
        std::memcmp(&old, &next, sizeof old) != 0 &&
        !__atomic_compare_exchange(cell, &old, &next, true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
  });
  return detached(results);
}

template <int W, class Pointers, class Addend>
UNWARP_LANE_OP auto add_each(BasicMask<W> mask, const Pointers& address, const Addend& addend) {
  using T = std::remove_pointer_t<ValueOf<Pointers>>;
  BasicLanes<T, W> results{};
  for_each_address(address, mask, [&](T* cell, std::uint32_t lanes) UNWARP_INLINED {
    Unsigned<T> sum = 0;
    for_each_bit(lanes, [&](int lane) UNWARP_INLINED { sum += lane_of(addend, lane); });
    Unsigned<T> old = __atomic_fetch_add(cell, static_cast<T>(sum), __ATOMIC_ACQ_REL);
    for_each_bit(lanes, [&](int lane) UNWARP_INLINED {
      results.set(lane, static_cast<T>(old));
      old += lane_of(addend, lane);
    });
  });
  return detached(results);
}

}  // namespace detail

// `update` does an atomic's work without locking. The signature picks it from its overloads.
template <class Signature, int W, class Pointers, class... Operands>
UNWARP_LANE_OP auto atomically(Signature* update, BasicMask<W> mask, Pointers&& address,
                               const Operands&... operands) {
  return detail::update_each(update, mask, detail::detached(address),
                             detail::detached(operands)...);
}

// For integers. Unlike the above, it never has to try again.
template <int W, class Pointers, class Addend>
UNWARP_LANE_OP auto add_atomically(BasicMask<W> mask, Pointers&& address, const Addend& addend) {
  return detail::add_each(mask, detail::detached(address), detail::detached(addend));
}

}  // namespace unwarp::lanes

#endif
