// Addresses that differ between lanes.
#ifndef UNWARP_LANES_ADDRESS_HPP
#define UNWARP_LANES_ADDRESS_HPP

#include "arithmetic.hpp"

namespace unwarp::lanes {

// Lane i points at the T that lies Stride * index[i] bytes past `base`. Keeping the two apart lets
// loads and stores see that a ramp is contiguous, and work on 32-bit indices.
template <class T, long Stride, class Index>
struct Address {
  static constexpr int width = detail::width_of<Index>;

  T* base;
  Index index;

  // In integers, because an inactive lane's address may lie outside any object.
  UNWARP_LANE_OP std::uintptr_t number(int lane) const {
    return cast<std::uintptr_t>(base) + static_cast<std::uintptr_t>(index[lane]) * Stride;
  }

  UNWARP_LANE_OP T* operator[](int lane) const { return cast<T*>(number(lane)); }

  template <class U, detail::Require<std::is_convertible_v<T*, U*>> = 0>
  UNWARP_LANE_OP operator BasicLanes<U*, width>() const {
    return BasicLanes<T*, width>(pointers(*this));
  }
};

namespace detail {

template <class T, long Stride, class Index>
struct Operand<Address<T, Stride, Index>> : Operand<BasicLanes<T*, width_of<Index>>> {};

template <class Index>
using RequireIndex =
    Require<!is_scalar<Index> && is_number<Index> && std::is_integral_v<ValueOf<Index>>>;

}  // namespace detail

template <long Stride, class T, class Index, detail::RequireIndex<Index> = 0>
UNWARP_LANE_OP Address<T, Stride, Index> strided(T* base, const Index& index) {
  return {base, detail::detached(index)};
}

template <class T, class Index, detail::RequireIndex<Index> = 0>
UNWARP_LANE_OP auto operator+(T* base, const Index& index) {
  return strided<sizeof(T)>(base, index);
}

template <class T, class Index, detail::RequireIndex<Index> = 0>
UNWARP_LANE_OP auto operator+(const Index& index, T* base) {
  return base + index;
}

template <class X, detail::Require<std::is_pointer_v<detail::ValueOf<X>>> = 0>
UNWARP_LANE_OP X pointers(const X& address) {
  return address;
}

// An address as a value: stepped if its index is a progression, and else lanes.
template <class T, long Stride, class Index>
UNWARP_LANE_OP auto pointers(const Address<T, Stride, Index>& address) {
  const auto bytes = cast<std::uintptr_t>(address.index) * static_cast<std::uintptr_t>(Stride);
  return cast<T*>(cast<std::uintptr_t>(address.base) + bytes);
}

// The To that lies `bytes` past each pointer. At least one of the two differs between lanes.
template <class To, class Pointers, class Bytes>
UNWARP_LANE_OP auto offset(Pointers&& from, const Bytes& bytes) {
  return cast<To*>(cast<std::uintptr_t>(from) + cast<std::uintptr_t>(bytes));
}

}  // namespace unwarp::lanes

#endif
