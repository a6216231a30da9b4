// Cube roots and lengths.
#ifndef UNWARP_LANES_MATH_ROOTS_HPP
#define UNWARP_LANES_MATH_ROOTS_HPP

#include "logarithm.hpp"

namespace unwarp::lanes::maths {

struct Cbrt {
  UNWARP_SCALAR_FORMS(::cbrt)

  template <class V>
  UNWARP_LANE_OP static V of_positive(Decomposed<V> x) {
    const V shift = constant<V>(rounder<V>);
    const V third = mad(x.exponent, constant<V>(1.0 / 3), shift) - shift;
    const V rest = mad(third, constant<V>(-3), x.exponent), cube = x.fraction * power_of_two(rest);
    // The cube roots of the fraction, to 16 bits, and of 2^rest, where `rest` is -1, 0 or 1.
    V root = rounded(polynomial(x.fraction, 0x1.ce863ap-2, 0x1.cf3b66p-1, -0x1.1230dep-1,
                                0x1.bc2764p-3, -0x1.356eeap-5) *
                     polynomial(rest, 1.0, 0.23311026, 0.02681079));
    for (int step = 0; step < (is_single<V> ? 1 : 2); ++step) {  // Newton's method
      const Wide<V> square = exact_product(root, root);
      root -= mad(square.low, root, fused(square.high, root, -cube)) / (3 * square.high);
    }
    return root * power_of_two(third);
  }

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x) {
    const V root = of_positive(decomposed(magnitude(x), root_of_half));
    return {flipped(root, sign_of(x)), is_positive_normal(magnitude(x))};
  }

  template <class V>
  UNWARP_LANE_OP static V careful(V x) {
    const V root = of_positive(decomposed_with_care(magnitude(x), root_of_half));
    return ((x != 0) & (magnitude(x) < infinity<V>())) ? flipped(root, sign_of(x)) : x;
  }
};

struct Hypot {
  UNWARP_SCALAR_FORMS(::hypot)

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x, V y) {
    // Ordered, so that the result is symmetric. A NaN stays in one of the two.
    const V large = greater(magnitude(x), magnitude(y)), small = lesser(magnitude(y), magnitude(x));
    const V sum = mad(large, large, rounded(small * small));
    const auto has_all_digits = (sum > constant<V>(0x1p-100, 0x1p-960)) | (large == 0);
    return {square_root(sum), has_all_digits & (sum < infinity<V>())};
  }
};

}  // namespace unwarp::lanes::maths

namespace unwarp::lanes::simd {

UNWARP_FUNCTION_OF_ONE(cbrt, Cbrt)
UNWARP_FUNCTION_OF_TWO(hypot, Hypot)

}  // namespace unwarp::lanes::simd

#endif
