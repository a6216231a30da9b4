// The short maths functions that have the same bits as their scalar namesakes.
#ifndef UNWARP_LANES_MATH_EXACT_HPP
#define UNWARP_LANES_MATH_EXACT_HPP

#include "../division.hpp"
#include "floats.hpp"

namespace unwarp::lanes::maths {

// fmin or fmax: a NaN loses to a number. C leaves the order of the two zeros open; here, as in PTX,
// -0 is less than +0.
template <bool IsMax, class V>
UNWARP_LANE_OP V extreme(V x, V y) {
  if constexpr (std::is_integral_v<ElementOf<V>>) {
    return IsMax ? (x > y ? x : y) : (x < y ? x : y);
  } else {
    using Bits = BitsOf<V>;
    const V other = y == y ? y : x, best = IsMax ? greater(x, other) : lesser(x, other);
    const Bits own = reinterpret<Bits>(x), chosen = reinterpret<Bits>(best);
    // Equal numbers differ at most in the sign of a zero.
    return reinterpret<V>(IsMax ? chosen & (x != y ? ~Bits{} : own)
                                : chosen | (x == y ? own : Bits{}));
  }
}

template <bool IsMax, class A, class B>
UNWARP_LANE_OP auto extreme_lanes(const A& a, const B& b) {
  using L = CommonLanes<A, B>;
  if constexpr (is_scalar<A>) {
    return extreme_lanes<IsMax>(b, a);
  } else {
    if constexpr (is_scalar<B> && std::is_floating_point_v<B>) {
      // One instruction will do for a bound that should win every tie, as in fmaxf(x, 0).
      const B bound = b;
      if (UNWARP_IS_CONSTANT(bound) && bound == bound &&
          (bound != 0 || std::signbit(bound) != IsMax)) {
        const auto limit = [](auto x, auto y)
                               UNWARP_INLINED { return IsMax ? greater(x, y) : lesser(x, y); };
        return map<L>(limit, a, b);
      }
    }
    return map<L>([](auto x, auto y) UNWARP_INLINED { return extreme<IsMax>(x, y); }, a, b);
  }
}

}  // namespace unwarp::lanes::maths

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

template <class A, class B, detail::RequireNumbers<A, B> = 0>
UNWARP_LANE_OP auto min(const A& a, const B& b) {
  return maths::extreme_lanes<false>(a, b);
}

template <class A, class B, detail::RequireNumbers<A, B> = 0>
UNWARP_LANE_OP auto max(const A& a, const B& b) {
  return maths::extreme_lanes<true>(a, b);
}

// The value as it is, but never fused with the operation that made it or the one that uses it.
template <class X>
UNWARP_LANE_OP auto unfused(const X& x) {
  if constexpr (detail::is_scalar<X>) {
    return maths::rounded(x);
  } else {
    return detail::map<detail::CommonLanes<X>>(
        [](auto v) UNWARP_INLINED { return maths::rounded(v); }, x);
  }
}

// Adding a whole half would carry the number just below 0.5 up to 1.
template <class X, detail::RequireNumbers<X> = 0>
UNWARP_LANE_OP auto round(const X& x) {
  using T = detail::ValueOf<X>;
  constexpr T almost_half = T{0.5} - std::numeric_limits<T>::epsilon() / 4;
  return simd::trunc(simd::unfused(x) + simd::copysign(almost_half, x));
}

template <class A, class B, detail::RequireNumbers<A, B> = 0>
UNWARP_LANE_OP auto fdim(const A& a, const B& b) {
  const auto excess = [](auto x, auto y) UNWARP_INLINED {
    return x <= y ? decltype(x){} : maths::rounded(x) - maths::rounded(y);
  };
  return detail::map<detail::CommonLanes<A, B>>(excess, a, b);
}

template <class X, detail::RequireNumbers<X> = 0>
UNWARP_LANE_OP auto saturate(const X& x) {
  return simd::min(simd::max(x, 0.0f), 1.0f);
}

// __fdividef treats a divisor above 2^126 as infinite.
template <class A, class B, detail::RequireNumbers<A, B> = 0>
UNWARP_LANE_OP auto fast_divide(const A& a, const B& b) {
  using L = detail::CommonLanes<A, B>;
  const auto widen = [](auto y, auto size) UNWARP_INLINED {
    return size > 0x1p126f ? y * std::numeric_limits<float>::infinity() : y;
  };
  return a / detail::map<L>(widen, b, simd::abs(L(b)));
}

}  // namespace unwarp::lanes::simd

#endif
