// Sines, cosines and tangents. Each takes whole quarter turns from its angle, which leaves about
// an eighth of a turn at most. Huge angles go to the C library.
#ifndef UNWARP_LANES_MATH_TRIGONOMETRIC_HPP
#define UNWARP_LANES_MATH_TRIGONOMETRIC_HPP

#include "../../cuda/fast_math.hpp"
#include "../../cuda/math.hpp"
#include "evaluate.hpp"

namespace unwarp::lanes::maths {

template <class V>
UNWARP_LANE_OP Wide<V> pi() {
  return {constant<V>(0x1.921fb6p1, 0x1.921fb54442d18p1),
          constant<V>(-0x1.777a5cp-24, 0x1.1a62633145c07p-53)};
}

// (sin(r) - r) / r^3, from r^2
template <class V>
UNWARP_LANE_OP V sine_series(V square) {
  if constexpr (is_single<V>) {
    return polynomial(square, -0x1.555544p-3, 0x1.1106bp-7, -0x1.99106cp-13);
  } else {
    return polynomial(square, -0x1.5555555555545p-3, 0x1.111111110f28p-7, -0x1.a01a019b51c8bp-13,
                      0x1.71de34d0d8706p-19, -0x1.ae5de333f3493p-26, 0x1.5d6ceea9f39c9p-33);
  }
}

// (cos(r) - 1 + r^2 / 2) / r^4, from r^2
template <class V>
UNWARP_LANE_OP V cosine_series(V square) {
  if constexpr (is_single<V>) {
    return polynomial(square, 0x1.555548p-5, -0x1.6c0b06p-10, 0x1.999998p-16);
  } else {
    return polynomial(square, 0x1.5555555555548p-5, -0x1.6c16c16c149a8p-10, 0x1.a01a019bef82ap-16,
                      -0x1.27e4f77ea27edp-22, 0x1.1ee98dda08937p-29, -0x1.8f7e3788deb66p-37);
  }
}

template <class V>
UNWARP_LANE_OP Wide<V> wide_sine(Wide<V> r) {
  const V square = r.high * r.high;
  const V slope = mad(square, constant<V>(-0.5), constant<V>(1));
  return {r.high, mad(square * r.high, sine_series(square), rounded(r.low * slope))};
}

template <class V>
UNWARP_LANE_OP Wide<V> wide_cosine(Wide<V> r) {
  const V square = r.high * r.high, half = r.high * constant<V>(-0.5);
  const V high = mad(half, r.high, constant<V>(1));
  const V low = mad(-r.high, r.low, fused(half, r.high, 1 - high));
  return {high, mad(square * square, cosine_series(square), low)};
}

template <class V>
UNWARP_LANE_OP Condition<V> is_odd(BitsOf<V> quarters) {
  return Condition<V>(quarters << sign_position<V>) < 0;
}

// The sine of an angle that is larger by `quarters` quarter turns.
template <class V>
UNWARP_LANE_OP V turned(BitsOf<V> quarters, V sine, V cosine) {
  return flipped(is_odd<V>(quarters) ? cosine : sine, quarters >> 1 << sign_position<V>);
}

// A positive angle as n pi / 2 + r, with pi / 2 in three parts.
template <class V>
struct ReducedAngle {
  BitsOf<V> quarters;  // Ends in the lowest bits of n.
  V n, rough;          // The angle less n times the first part, which is exact.
  Condition<V> holds;

  UNWARP_LANE_OP explicit ReducedAngle(V angle) {
    const V shifted = mad(angle, constant<V>(0.6366197723675814), constant<V>(rounder<V>));
    quarters = bits_of(shifted);
    n = shifted - constant<V>(rounder<V>);
    rough = fused(n, -constant<V>(0x1.921fb6p0, 0x1.921fb54442d18p0), angle);
    holds = angle < constant<V>(0x1p18, 0x1p26);
  }

  UNWARP_LANE_OP static V second_part() {
    return -constant<V>(-0x1.777a5cp-25, 0x1.1a62633145c07p-54);
  }
  UNWARP_LANE_OP static V third_part() {
    return -constant<V>(-0x1.ee59dap-50, -0x1.f1976b7ed8fbcp-110);
  }

  UNWARP_LANE_OP Wide<V> wide_rest() const {
    // If `rough` is the smaller, the sum has so few digits that it is exact all the same.
    const Wide<V> second = exact_product(n, second_part());
    const Wide<V> sum = exact_sum(rough, second.high);
    return exact_sum(sum.high, sum.low + mad(n, third_part(), second.low));
  }

  UNWARP_LANE_OP V rest() const {
    if constexpr (has_fma) {
      return mad(n, third_part(), mad(n, second_part(), rough));
    } else {
      return wide_rest().high;
    }
  }

  UNWARP_LANE_OP V sine(unsigned more_quarters) const {
    const V r = rest(), square = r * r;
    const V curvature = mad(square, cosine_series(square), constant<V>(-0.5));
    return turned(quarters + more_quarters, mad(square * r, sine_series(square), r),
                  mad(square, curvature, constant<V>(1)));
  }
};

struct Sin {
  UNWARP_SCALAR_FORMS(::sin)

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x) {
    const ReducedAngle<V> angle(magnitude(x));
    return {flipped(angle.sine(0), sign_of(x)), angle.holds};
  }
};

struct Cos {
  UNWARP_SCALAR_FORMS(::cos)

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x) {
    const ReducedAngle<V> angle(magnitude(x));
    return {angle.sine(1), angle.holds};
  }
};

// __sinf and __cosf bound only the absolute error, so one polynomial can cover half a turn.
template <bool IsSine>
struct FastWave {
  static float scalar(float x) { return IsSine ? ::__sinf(x) : ::__cosf(x); }

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x) {
    const V angle = magnitude(x);
    const V shifted = mad(angle, constant<V>(0.3183098861837907), constant<V>(rounder<V>));
    const V n = constant<V>(rounder<V>) - shifted;
    const V r = mad(n, pi<V>().low, fused(n, pi<V>().high, angle)), square = r * r;
    const BitsOf<V> sign = bits_of(shifted) << sign_position<V>;
    const auto holds = angle < constant<V>(0x1p16);
    if constexpr (IsSine) {
      // (sin(r) - r) / r^3
      const V sine = mad(
          square * r,
          polynomial<3>(square, -0x1.555548p-3, 0x1.110e56p-7, -0x1.9f5c1cp-13, 0x1.5cc0f8p-19), r);
      return {flipped(clamped(sine, constant<V>(-1), constant<V>(1)), sign ^ sign_of(x)), holds};
    } else {
      // cos(r)
      return {flipped(polynomial<4>(square, 1.0, -0x1.ffffdp-2, 0x1.554f7cp-5, -0x1.6b338p-10,
                                    0x1.84c6bap-16),
                      sign),
              holds};
    }
  }
};

struct Tan {
  UNWARP_SCALAR_FORMS(::tan)

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x) {
    const ReducedAngle<V> angle(magnitude(x));
    const Wide<V> r = angle.wide_rest(), sine = wide_sine(r), cosine = wide_cosine(r);
    const auto odd = is_odd<V>(angle.quarters);
    const Wide<V> above{odd ? cosine.high : sine.high, odd ? cosine.low : sine.low};
    const V below = odd ? sine.high : cosine.high, below_low = odd ? sine.low : cosine.low;
    const V ratio = quotient(above, exact_sum(below, below_low));
    return {flipped(ratio, sign_of(x) ^ angle.quarters << sign_position<V>), angle.holds};
  }
};

// sin(pi x + more_quarters pi / 2) for a positive x. Zeros come out positive.
template <class V>
UNWARP_LANE_OP Attempt<V> sine_of_half_turns(V x, unsigned more_quarters) {
  const V shifted = x + x + constant<V>(rounder<V>);
  const V rest = mad(shifted - constant<V>(rounder<V>), constant<V>(-0.5), x);
  Wide<V> r = exact_product(rest, pi<V>().high);
  r.low = mad(rest, pi<V>().low, r.low);
  const Wide<V> sine = wide_sine(r), cosine = wide_cosine(r);
  const V result =
      turned(bits_of(shifted) + more_quarters, sine.high + sine.low, cosine.high + cosine.low);
  // The low part of a tiny product underflows.
  const auto is_tiny = (x < constant<V>(0x1p-100, 0x1p-960)) & (x != 0);
  return {result + 0, (x < constant<V>(0x1p21, 0x1p50)) & ~is_tiny};
}

struct SinPi {
  UNWARP_SCALAR_FORMS(::sinpi)

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x) {
    const auto [sine, holds] = sine_of_half_turns(magnitude(x), 0);
    return {flipped(sine, sign_of(x)), holds};
  }
};

struct CosPi {
  UNWARP_SCALAR_FORMS(::cospi)

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x) {
    return sine_of_half_turns(magnitude(x), 1);
  }
};

}  // namespace unwarp::lanes::maths

namespace unwarp::lanes::simd {

UNWARP_FUNCTION_OF_ONE(sin, Sin)
UNWARP_FUNCTION_OF_ONE(cos, Cos)
UNWARP_FUNCTION_OF_ONE(fast_sin, FastWave<true>)
UNWARP_FUNCTION_OF_ONE(fast_cos, FastWave<false>)
UNWARP_FUNCTION_OF_ONE(tan, Tan)
UNWARP_FUNCTION_OF_ONE(sinpi, SinPi)
UNWARP_FUNCTION_OF_ONE(cospi, CosPi)

}  // namespace unwarp::lanes::simd

#endif
