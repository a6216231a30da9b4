// The operators / and %. For integers they agree with divide() and modulo(), so they never trap.
#ifndef UNWARP_LANES_DIVISION_HPP
#define UNWARP_LANES_DIVISION_HPP

#include "arithmetic.hpp"

namespace unwarp::lanes {
namespace detail {

// Doubles divide 32-bit integers exactly, and unlike integers they have a vector instruction.
template <class T>
inline constexpr bool divides_as_double = sizeof(T) == 4 && vector_lanes<double> > 1;

template <class T, int W>
UNWARP_OUT_OF_LINE BasicLanes<T, W> divide_lanes(const BasicLanes<T, W>& a,
                                                 const BasicLanes<T, W>& b) {
  if constexpr (divides_as_double<T>) {
    auto quotient = cast<T>(map<BasicLanes<double, W>>(
        [](auto x, auto y) UNWARP_INLINED { return x / y; }, cast<double>(a), cast<double>(b)));
    if constexpr (std::is_signed_v<T>) assign(quotient, -a, b == T{-1});
    return select(b == T{0}, static_cast<T>(-1), quotient);
  } else {
    return from_lanes<T, W>([&](int lane) { return divide(a[lane], b[lane]); });
  }
}

template <class T, int W>
UNWARP_OUT_OF_LINE BasicLanes<T, W> divide_by_scalar(const BasicLanes<T, W>& a, T b) {
  using Bits = Unsigned<T>;
  constexpr unsigned sign_shift = bit_count<T> - 1;
  if (b > 0 && (b & (b - 1)) == 0 && static_cast<Bits>(b) <= 0x80000000u) {
    const int shift = lowest_bit(static_cast<std::uint32_t>(b));
    if constexpr (std::is_signed_v<T>) return (a + (a >> sign_shift & (b - 1))) >> shift;
    return a >> shift;
  }
  if constexpr (divides_as_double<T>) {
    // The reciprocal is made a little too large, so that no exact multiple falls short. The
    // excess is far less than the 2^-32 by which any other quotient misses the next integer.
    if (b > 0) return cast<T>(cast<double>(a) * ((1 + 0x1p-40) / b));
  }
  if constexpr (sizeof(T) == 8 && divides_as_double<int>) {
    // Most 64-bit indices would fit in an int.
    constexpr Bits largest = std::numeric_limits<int>::max();
    if (static_cast<Bits>(b) - 1 < largest && none(cast<Bits>(a) >> 31 != Bits{0}))
      return cast<T>(divide_by_scalar(cast<int>(a), static_cast<int>(b)));
  }
  return divide_lanes<T, W>(a, b);
}

// Compilers turn division by a constant into multiplications and shifts.
template <class T>
UNWARP_LANE_OP bool is_positive_constant(T divisor) {
  return UNWARP_IS_CONSTANT(divisor) && divisor > 0;
}

}  // namespace detail

template <class A, class B, detail::RequireNumbers<A, B> = 0>
UNWARP_LANE_OP detail::CommonLanes<A, B> operator/(const A& a, const B& b) {
  using namespace detail;
  using T = CommonValue<A, B>;
  using Result = CommonLanes<A, B>;
  const auto quotient = [](auto x, auto y) UNWARP_INLINED { return x / y; };
  if constexpr (std::is_floating_point_v<T>) {
    return map<Result>(quotient, a, b);
  } else if constexpr (is_scalar<B>) {
    if (is_positive_constant<T>(b)) return map<Result>(quotient, a, b);
    return detached(divide_by_scalar<T>(spilled<Result>(a), b));
  } else {
    return detached(divide_lanes(spilled<Result>(a), spilled<Result>(b)));
  }
}

template <class A, class B, detail::RequireNumbers<A, B> = 0>
UNWARP_LANE_OP detail::CommonLanes<A, B> operator%(const A& a, const B& b) {
  using T = detail::CommonValue<A, B>;
  static_assert(std::is_integral_v<T>);
  if constexpr (detail::is_scalar<B>) {
    if (detail::is_positive_constant<T>(b)) {
      const auto remainder = [](auto x, auto y) UNWARP_INLINED { return x % y; };
      return detail::map<detail::CommonLanes<A, B>>(remainder, a, b);
    }
  }
  return a - a / b * b;
}

}  // namespace unwarp::lanes

#endif
