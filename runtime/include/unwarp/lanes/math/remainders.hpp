// Exact functions that are quick in their usual range, and go to the C library outside it.
#ifndef UNWARP_LANES_MATH_REMAINDERS_HPP
#define UNWARP_LANES_MATH_REMAINDERS_HPP

#include "evaluate.hpp"

namespace unwarp::lanes::maths {

struct Fmod {
  UNWARP_SCALAR_FORMS(::fmod)

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x, V y) {
    // Rounding may make the quotient one too large. The remainder is exact either way.
    const V dividend = magnitude(x), divisor = magnitude(y);
    const V times = round_to_zero(dividend / divisor), rest = fused(-times, divisor, dividend);
    const V limit = constant<V>(0x1p23, has_fma ? 0x1p52 : 0x1p26);
    return {with_sign_of(rest + zero_unless(rest < 0, divisor), x),
            (times < limit) & (magnitude(rest) < divisor)};
  }
};

// The exponent comes as a float, so that both arguments have one layout.
struct Ldexp {
  template <class T>
  static T scalar(T x, T exponent) {
    return std::ldexp(x, cast_scalar<int>(exponent));
  }

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x, V exponent) {
    return {x * power_of_two(exponent), magnitude(exponent) < constant<V>(exponent_bias<V>)};
  }
};

struct Logb {
  UNWARP_SCALAR_FORMS(::logb)

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x) {
    const V size = magnitude(x);
    return {x == 0 ? -infinity<V>() : decomposed(size, 1).exponent,
            is_positive_normal(size) | (x == 0)};
  }
};

}  // namespace unwarp::lanes::maths

namespace unwarp::lanes::simd {

UNWARP_FUNCTION_OF_TWO(fmod, Fmod)
UNWARP_FUNCTION_OF_TWO(ldexp, Ldexp)
UNWARP_FUNCTION_OF_ONE(logb, Logb)

}  // namespace unwarp::lanes::simd

#endif
