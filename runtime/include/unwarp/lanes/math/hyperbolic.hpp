// The hyperbolic functions.
#ifndef UNWARP_LANES_MATH_HYPERBOLIC_HPP
#define UNWARP_LANES_MATH_HYPERBOLIC_HPP

#include "exponential.hpp"

namespace unwarp::lanes::maths {

// e^x / 2 for a positive x. It is finite for a while after e^x has overflowed.
template <class V>
UNWARP_LANE_OP V half_exp(V x) {
  const auto reduced = reduced_exponent(lesser(constant<V>(90, 711), x));
  return rounded(Scale<V>{reduced.scale.shifted - 1}.times(reduced.power()));
}

struct Sinh {
  UNWARP_SCALAR_FORMS(::sinh)

  template <class V>
  UNWARP_LANE_OP static V common(V x) {
    const V size = magnitude(x), square = x * x, half = half_exp(size);
    V series;  // (sinh(x) - x) / x^3
    if constexpr (is_single<V>) {
      series = polynomial(square, 0x1.555556p-3, 0x1.1110eap-7, 0x1.a01c2p-13, 0x1.7677a8p-19);
    } else {
      series = polynomial(square, 0x1.5555555555556p-3, 0x1.111111111103fp-7, 0x1.a01a01a031b1fp-13,
                          0x1.71de3a40377dbp-19, 0x1.ae646b66198a6p-26, 0x1.6118d5faf84dep-33,
                          0x1.b5318858a56dbp-41);
    }
    const V small = mad(square * size, series, size), large = half - constant<V>(0.25) / half;
    return flipped(size < 1 ? small : large, sign_of(x));
  }
};

struct Cosh {
  UNWARP_SCALAR_FORMS(::cosh)

  template <class V>
  UNWARP_LANE_OP static V common(V x) {
    const V half = half_exp(magnitude(x));
    return half + constant<V>(0.25) / half;
  }
};

struct Tanh {
  UNWARP_SCALAR_FORMS(::tanh)

  template <class V>
  UNWARP_LANE_OP static V common(V x) {
    const V size = lesser(constant<V>(10, 20), magnitude(x));  // From there on the result is 1.
    if constexpr (is_single<V>) {
      // (tanh(x) - x) / x^3
      const V square = size * size;
      const V small = mad(square * size,
                          polynomial(square, -0x1.555532p-2, 0x1.110704p-3, -0x1.b838ap-5,
                                     0x1.5211c2p-6, -0x1.758f96p-8),
                          size);
      const auto [scale, parts] = reduced_exponent(size + size);
      const V r = mad(scale.exponent(), -ln_2<V>().low, parts.high), factor = scale.factor();
      const V large = 1 - 2 / mad(factor, mad(r * r, exp_curvature(r), r), factor + 1);
      return flipped(size < constant<V>(0.625) ? small : large, sign_of(x));
    } else {
      // E / (E + 2), where E is e^2x - 1.
      const Wide<V> parts = wide_expm1(size + size), above = exact_sum(parts.high, parts.low);
      const V two = constant<V>(2);
      const Wide<V> below = exact_sum(greater(two, above.high), lesser(two, above.high));
      return flipped(quotient(above, {below.high, below.low + above.low}), sign_of(x));
    }
  }
};

}  // namespace unwarp::lanes::maths

namespace unwarp::lanes::simd {

UNWARP_FUNCTION_OF_ONE(sinh, Sinh)
UNWARP_FUNCTION_OF_ONE(cosh, Cosh)
UNWARP_FUNCTION_OF_ONE(tanh, Tanh)

}  // namespace unwarp::lanes::simd

#endif
