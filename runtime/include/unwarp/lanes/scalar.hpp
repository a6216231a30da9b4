// Scalar operations that C++ leaves undefined for some operands and a GPU does not. They are the
// definition that the lane-wise forms follow.
#ifndef UNWARP_LANES_SCALAR_HPP
#define UNWARP_LANES_SCALAR_HPP

#include "config.hpp"

namespace unwarp::lanes {
namespace detail {

template <class T>
inline constexpr unsigned bit_count = 8 * sizeof(T);

// The 32-bit type through which a float reaches a narrower integer.
template <class T>
using Int32Like = std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>;

// The constants of PTX's cvt.rzi, for results of 32 and 64 bits.
template <class Integer, class Float>
struct Saturation {
  static constexpr Integer lowest = std::numeric_limits<Integer>::min();
  static constexpr Integer highest = std::numeric_limits<Integer>::max();
  static constexpr Float too_high = static_cast<Float>(highest / 2 + 1) * 2;
  static constexpr Integer for_nan =
      sizeof(Integer) == 4 && sizeof(Float) == 4
          ? 0
          : static_cast<Integer>(std::uint64_t{1} << (bit_count<Integer> - 1));
};

template <class Integer, class Float>
UNWARP_LANE_OP Integer saturate(Float x) {
  using Limits = Saturation<Integer, Float>;
  if (UNWARP_LIKELY(x > static_cast<Float>(Limits::lowest) && x < Limits::too_high)) {
    return static_cast<Integer>(x);
  }
  return x != x ? Limits::for_nan : x > 0 ? Limits::highest : Limits::lowest;
}

template <class To, class From>
UNWARP_LANE_OP To cast_scalar(From x) {
  constexpr bool to_integer = std::is_integral_v<To> && !std::is_same_v<To, bool>;
  if constexpr (to_integer && std::is_floating_point_v<From>) {
    using Wide = std::conditional_t<(sizeof(To) < 4), Int32Like<To>, To>;
    return static_cast<To>(saturate<Wide>(x));
  } else if constexpr (std::is_pointer_v<To> || (to_integer && std::is_pointer_v<From>)) {
    // C-style casts, because they take every pointer and integer whatever its qualifiers.
    return (To)(std::uintptr_t)x;
  } else {
    return static_cast<To>(x);
  }
}

template <class T>
UNWARP_LANE_OP T negate_wrapping(T x) {
  return static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(x));
}

}  // namespace detail

// x / 0 has all bits set, and the lowest integer over -1 wraps to itself.
template <class T, detail::Require<std::is_arithmetic_v<T>> = 0>
UNWARP_LANE_OP T divide(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    if (b == 0) return static_cast<T>(-1);
    if (std::is_signed_v<T> && b == static_cast<T>(-1)) return detail::negate_wrapping(a);
  }
  return a / b;
}

// a - divide(a, b) * b, so x % 0 is x.
template <class T, detail::Require<std::is_integral_v<T>> = 0>
UNWARP_LANE_OP T modulo(T a, T b) {
  if (b == 0) return a;
  if (std::is_signed_v<T> && b == static_cast<T>(-1)) return 0;
  return a % b;
}

template <class T, detail::Require<std::is_integral_v<T>> = 0>
UNWARP_LANE_OP T shift_left(T a, unsigned amount) {
  if (amount >= detail::bit_count<T>) return 0;
  return static_cast<T>(static_cast<std::make_unsigned_t<T>>(a) << amount);
}

template <class T, detail::Require<std::is_integral_v<T>> = 0>
UNWARP_LANE_OP T shift_right(T a, unsigned amount) {
  if (amount < detail::bit_count<T>) return a >> amount;
  return std::is_signed_v<T> ? a >> (detail::bit_count<T> - 1) : 0;
}

}  // namespace unwarp::lanes

#endif
