// Exponentials. Each writes its result as 2^n e^r, with n whole and |r| at most ln(2) / 2.
#ifndef UNWARP_LANES_MATH_EXPONENTIAL_HPP
#define UNWARP_LANES_MATH_EXPONENTIAL_HPP

#include "../../cuda/fast_math.hpp"
#include "evaluate.hpp"

namespace unwarp::lanes::maths {

// The high part of ln(2) is short enough for its product with any exponent to be exact.
template <class V>
UNWARP_LANE_OP Wide<V> ln_2() {
  return {constant<V>(0x1.62e4p-1, 0x1.62e42fefa4p-1),
          constant<V>(0x1.7f7d1cp-20, -0x1.8432a1b0e2634p-43)};
}

// The factor 2^n. It is applied in two halves, so that results overflow and underflow gradually.
template <class V>
struct Scale {
  static constexpr double offset = rounder<V> + 2 * exponent_bias<V>;

  V shifted;  // n + offset

  UNWARP_LANE_OP static Scale nearest(V x, double factor) {
    return {mad(x, constant<V>(factor), constant<V>(offset))};
  }

  UNWARP_LANE_OP V exponent() const { return shifted - constant<V>(offset); }

  // Only if the factor is a normal number.
  UNWARP_LANE_OP V factor() const {
    return V((bits_of(shifted) - exponent_bias<V>) << fraction_bits<V>);
  }

  UNWARP_LANE_OP V times(V x) const {
    const BitsOf<V> half = bits_of(shifted) >> 1 << fraction_bits<V>;
    return x * V(half) * V((bits_of(shifted) << fraction_bits<V>)-half);
  }
};

inline constexpr double log2_of_e = 1.4426950408889634;

// At the lower limit both halves of the scale are zero. So an argument such as -infinity gives
// zero without underflowing, which is slow on some processors.
template <class V>
UNWARP_LANE_OP V within_exp_range(V x, double log2_of_base = log2_of_e) {
  return clamped(x, constant<V>(-2 * exponent_bias<V> / log2_of_base),
                 constant<V>((exponent_bias<V> + 3) / log2_of_base));
}

// (e^r - 1 - r) / r^2
template <class V>
UNWARP_LANE_OP V exp_curvature(V r) {
  if constexpr (is_single<V>) {
    return polynomial(r, 0x1.fffffcp-2, 0x1.55548ep-3, 0x1.55589cp-5, 0x1.123c36p-7,
                      0x1.6a66aep-10);
  } else {
    return polynomial(r, 0x1.000000000000ap-1, 0x1.55555555554f9p-3, 0x1.555555555061p-5,
                      0x1.1111111127caap-7, 0x1.6c16c184b2039p-10, 0x1.a01a012ae4745p-13,
                      0x1.a0199897b7442p-16, 0x1.71df223fe3f17p-19, 0x1.28aed0281e79bp-22,
                      0x1.ad873d4ff794ap-26);
  }
}

template <class V>
struct ReducedExponent {
  Scale<V> scale;
  Wide<V> r;

  // e^r, with an error of under half a unit before its last rounding. Exact results stay exact.
  UNWARP_LANE_OP V power() const {
    const V sum = r.high + r.low;
    return 1 + (r.high + mad(sum * sum, exp_curvature(sum), r.low));
  }
};

// For an exponent within range.
template <class V>
UNWARP_LANE_OP ReducedExponent<V> reduced_exponent(V high, V low = constant<V>(-0.0)) {
  const auto scale = Scale<V>::nearest(high, log2_of_e);
  const V n = scale.exponent();
  return {scale, {mad(n, -ln_2<V>().high, high), mad(n, -ln_2<V>().low, low)}};
}

// For any exponent.
template <class V>
UNWARP_LANE_OP V exp_of_wide(Wide<V> x) {
  const V high = within_exp_range(x.high);
  const auto reduced = reduced_exponent(high, zero_unless(high == x.high, x.low));
  return reduced.scale.times(reduced.power());
}

// e^x - 1, where 2^n is a normal number. The low part may be a fifth of the high one.
template <class V>
UNWARP_LANE_OP Wide<V> wide_expm1(V x) {
  const auto [scale, r] = reduced_exponent(x);
  const V sum = r.high + r.low, factor = scale.factor();
  V curvature;  // As exp_curvature, but with an error that is small beside r.
  if constexpr (is_single<V>) {
    curvature = polynomial(sum, 0x1p-1, 0x1.555554p-3, 0x1.5554fp-5, 0x1.111306p-7, 0x1.6d43cep-10,
                           0x1.9e0e56p-13);
  } else {
    curvature = polynomial(sum, 0x1p-1, 0x1.5555555555559p-3, 0x1.555555555554dp-5,
                           0x1.111111110f62bp-7, 0x1.6c16c16c1ab16p-10, 0x1.a01a01b02081fp-13,
                           0x1.a01a018e120f2p-16, 0x1.71ddf7acb4642p-19, 0x1.27e5130191917p-22,
                           0x1.af5ffebaf371cp-26, 0x1.1f1af58ced85ap-29);
  }
  const Wide<V> linear = exact_sum(factor - 1, factor * r.high);
  return {linear.high, mad(factor, mad(sum * sum, curvature, r.low), linear.low)};
}

struct Exp : Short {
  UNWARP_SCALAR_FORMS(::exp)

  template <class V>
  UNWARP_LANE_OP static V common(V x) {
    x = within_exp_range(x);
    const auto scale = Scale<V>::nearest(x, log2_of_e);
    const V n = scale.exponent();
    const V r = mad(n, -ln_2<V>().low, mad(n, -ln_2<V>().high, x));
    return scale.times(1 + mad(r * r, exp_curvature(r), r));
  }
};

// __expf, whose error may grow with its argument.
struct FastExp : Short {
  static float scalar(float x) { return ::__expf(x); }

  template <class V>
  UNWARP_LANE_OP static V common(V x) {
    x = within_exp_range(x);
    const auto scale = Scale<V>::nearest(x, log2_of_e);
    const V r = mad(scale.exponent(), constant<V>(-1 / log2_of_e), x);
    // e^r
    return scale.times(polynomial<5>(r, 1.0, 0x1.fffff6p-1, 0x1.fffdbep-2, 0x1.555a7ap-3,
                                     0x1.573d5cp-5, 0x1.0fa62ap-7));
  }
};

struct Exp2 {
  UNWARP_SCALAR_FORMS(::exp2)

  template <class V>
  UNWARP_LANE_OP static V common(V x) {
    x = within_exp_range(x, 1);
    const Scale<V> scale{x + constant<V>(Scale<V>::offset)};
    const V r = x - scale.exponent();
    // 2^r
    if constexpr (is_single<V>) {
      return scale.times(polynomial<3>(r, 1.0, 0x1.62e43p-1, 0x1.ebfbd6p-3, 0x1.c6af74p-5,
                                       0x1.3b31fcp-7, 0x1.5f0ca2p-10, 0x1.3ec206p-13));
    } else {
      return scale.times(
          polynomial<3>(r, 1.0, 0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a4p-3, 0x1.c6b08d704a127p-5,
                        0x1.3b2ab6fba01b2p-7, 0x1.5d87fe78a001bp-10, 0x1.4309130ebe978p-13,
                        0x1.ffcbfc5e6460ap-17, 0x1.62bfc7d7e1af4p-20, 0x1.b5253559bfb42p-24,
                        0x1.e61af3bc002b7p-28, 0x1.e95574fc89fcp-32));
    }
  }
};

struct Exp10 {
  UNWARP_SCALAR_FORMS(::exp10)

  template <class V>
  UNWARP_LANE_OP static V common(V x) {
    const auto [high, low] =
        exact_product(x, constant<V>(0x1.26bb1cp1, 0x1.26bb1bbb55516p1));  // ln(10)
    return exp_of_wide<V>(
        {high, mad(x, constant<V>(-0x1.12aabap-25, -0x1.f48ad494ea3e9p-53), low)});
  }
};

struct Expm1 {
  UNWARP_SCALAR_FORMS(::expm1)

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x) {
    const auto [high, low] = wide_expm1(greater(constant<V>(-40), x));
    return {with_sign_of(high + low, x), x < constant<V>(88, 709)};
  }

  template <class V>
  UNWARP_LANE_OP static V careful(V x) {
    return Exp::common(x);
  }
};

}  // namespace unwarp::lanes::maths

namespace unwarp::lanes::simd {

UNWARP_FUNCTION_OF_ONE(exp, Exp)
UNWARP_FUNCTION_OF_ONE(fast_exp, FastExp)
UNWARP_FUNCTION_OF_ONE(exp2, Exp2)
UNWARP_FUNCTION_OF_ONE(exp10, Exp10)
UNWARP_FUNCTION_OF_ONE(expm1, Expm1)

}  // namespace unwarp::lanes::simd

#endif
