// The maths functions that are exact, and so have the same bits as their scalar namesakes.
#ifndef UNWARP_LANES_MATH_HPP
#define UNWARP_LANES_MATH_HPP

#include "division.hpp"

namespace unwarp::lanes::simd {

#define UNWARP_UNARY_FUNCTION(name, operation)                                     \
  template <class X, detail::RequireNumbers<X> = 0>                                \
  UNWARP_LANE_OP auto name(const X& x) {                                           \
    static_assert(std::is_floating_point_v<detail::ValueOf<X>>);                   \
    const auto apply = [](auto v) UNWARP_INLINED { return detail::operation(v); }; \
    return detail::map<detail::CommonLanes<X>>(apply, x);                          \
  }
UNWARP_UNARY_FUNCTION(sqrt, square_root)
UNWARP_UNARY_FUNCTION(floor, round_down)
UNWARP_UNARY_FUNCTION(ceil, round_up)
UNWARP_UNARY_FUNCTION(trunc, round_to_zero)
UNWARP_UNARY_FUNCTION(rint, round_to_even)
#undef UNWARP_UNARY_FUNCTION

template <class X, detail::RequireNumbers<X> = 0>
UNWARP_LANE_OP auto rsqrt(const X& x) {
  return detail::ValueOf<X>{1} / simd::sqrt(x);
}

template <class A, class B, class C, detail::RequireNumbers<A, B, C> = 0>
UNWARP_LANE_OP auto fma(const A& a, const B& b, const C& c) {
  using Result = detail::CommonLanes<A, B, C>;
  const Result &x = a, &y = b, &z = c;
  return detail::from_parts<Result>([&](int part) UNWARP_INLINED {
    return detail::multiply_add(x.parts[part], y.parts[part], z.parts[part]);
  });
}

template <class A, class B, detail::RequireNumbers<A, B> = 0>
UNWARP_LANE_OP auto copysign(const A& magnitude, const B& sign) {
  using T = detail::CommonValue<A, B>;
  using Bits = detail::Unsigned<T>;
  static_assert(std::is_floating_point_v<T>);
  constexpr Bits sign_bit = Bits{1} << (detail::bit_count<T> - 1);
  return bit_cast<T>((bit_cast<Bits>(magnitude) & ~sign_bit) | (bit_cast<Bits>(sign) & sign_bit));
}

// The lowest integer is its own absolute value.
template <class X, detail::RequireNumbers<X> = 0>
UNWARP_LANE_OP detail::CommonLanes<X> abs(const X& x) {
  using T = detail::ValueOf<X>;
  if constexpr (std::is_floating_point_v<T>) {
    return simd::copysign(x, T{0});
  } else if constexpr (std::is_signed_v<T>) {
    const auto larger = [](auto a, auto b) UNWARP_INLINED { return a > b ? a : b; };
    return detail::map<detail::CommonLanes<X>>(larger, x, -x);
  } else {
    return x;
  }
}

// For floats these are fmin and fmax: a NaN loses to a number. C leaves the order of the two zeros
// open; here, as in PTX, -0 is less than +0.
#define UNWARP_EXTREME(name, beats, merge_zeros)                                                   \
  template <class A, class B, detail::RequireNumbers<A, B> = 0>                                    \
  UNWARP_LANE_OP auto name(const A& a, const B& b) {                                               \
    using T = detail::CommonValue<A, B>;                                                           \
    const auto choose = [](auto x, auto y) UNWARP_INLINED {                                        \
      auto best = x beats y ? x : y;                                                               \
      if constexpr (std::is_floating_point_v<T>) {                                                 \
        using Bits = detail::Vector<detail::Unsigned<T>>;                                          \
        const Bits merged = detail::reinterpret<Bits>(x) merge_zeros detail::reinterpret<Bits>(y); \
        best = x == y ? detail::reinterpret<decltype(x)>(merged) : y == y ? best : x;              \
      }                                                                                            \
      return best;                                                                                 \
    };                                                                                             \
    return detail::map<detail::CommonLanes<A, B>>(choose, a, b);                                   \
  }
UNWARP_EXTREME(min, <, |)
UNWARP_EXTREME(max, >, &)
#undef UNWARP_EXTREME

}  // namespace unwarp::lanes::simd

#endif
