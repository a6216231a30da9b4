// What the maths functions are built from. V is a native vector of floats or of doubles.
//
// No result may depend on what the compiler chooses to fuse. So a product that feeds a sum is
// always written with `mad`, `fused` or `rounded`.
#ifndef UNWARP_LANES_MATH_FLOATS_HPP
#define UNWARP_LANES_MATH_FLOATS_HPP

#include "instructions.hpp"

namespace unwarp::lanes::maths {

template <class V>
using BitsOf = Vector<Unsigned<ElementOf<V>>>;
template <class V>
using Condition = decltype(V{} < V{});
template <class V>
using Format = std::numeric_limits<ElementOf<V>>;

template <class V>
inline constexpr int fraction_bits = Format<V>::digits - 1;
template <class V>
inline constexpr int exponent_bias = Format<V>::max_exponent - 1;
template <class V>
inline constexpr int sign_position = bit_count<ElementOf<V>> - 1;

// Adding this rounds a number to a whole one, which the sum then holds in its lowest bits.
template <class V>
inline constexpr double rounder = is_single<V> ? 0x1.8p23 : 0x1.8p52;

template <class V>
UNWARP_LANE_OP V constant(double value) {
  return static_cast<ElementOf<V>>(value) - V{};
}

template <class V>
UNWARP_LANE_OP V constant(double for_float, double for_double) {
  return constant<V>(is_single<V> ? for_float : for_double);
}

template <class V>
UNWARP_LANE_OP V infinity() {
  return constant<V>(Format<V>::infinity());
}

template <class V>
UNWARP_LANE_OP V not_a_number() {
  return constant<V>(Format<V>::quiet_NaN());
}

// Bits ------------------------------------------------------------------------------------------

template <class V>
UNWARP_LANE_OP BitsOf<V> bits_of(V x) {
  return BitsOf<V>(x);
}

template <class V>
UNWARP_LANE_OP BitsOf<V> sign_of(V x) {
  return bits_of(x) & bits_of(constant<V>(-0.0));
}

template <class V>
UNWARP_LANE_OP V flipped(V x, BitsOf<V> sign) {
  return V(bits_of(x) ^ sign);
}

template <class V>
UNWARP_LANE_OP V magnitude(V x) {
  return V(bits_of(x) & ~bits_of(constant<V>(-0.0)));
}

template <class V>
UNWARP_LANE_OP V with_sign_of(V x, V model) {
  return flipped(magnitude(x), sign_of(model));
}

template <class V>
UNWARP_LANE_OP V zero_unless(Condition<V> keep, V x) {
  return V(bits_of(x) & BitsOf<V>(keep));
}

template <class V>
UNWARP_LANE_OP Condition<V> is_positive_normal(V x) {
  return (x >= Format<V>::min()) & (x <= Format<V>::max());
}

// A NaN stays one.
template <class V>
UNWARP_LANE_OP V clamped(V x, V lowest, V highest) {
  return lesser(highest, greater(lowest, x));
}

// A positive normal number as fraction * 2^exponent, with the fraction in [least, 2 least).
template <class V>
struct Decomposed {
  V fraction, exponent;
};

template <class V>
UNWARP_LANE_OP Decomposed<V> decomposed(V x, double least) {
  const BitsOf<V> start = bits_of(constant<V>(least));
  const BitsOf<V> moved = bits_of(x) + (bits_of(constant<V>(1)) - start);
  const V fraction = V((moved & (bits_of(constant<V>(Format<V>::min())) - 1)) + start);
  const V biased = V(moved >> fraction_bits<V> | bits_of(constant<V>(rounder<V>)));
  return {fraction, biased - constant<V>(rounder<V> + exponent_bias<V>)};
}

// The same for a number that may be subnormal.
template <class V>
UNWARP_LANE_OP Decomposed<V> decomposed_with_care(V x, double least) {
  const auto is_tiny = x < Format<V>::min();
  const Decomposed<V> parts = decomposed(is_tiny ? x * constant<V>(0x1p60) : x, least);
  return {parts.fraction, parts.exponent - zero_unless(is_tiny, constant<V>(60))};
}

// 2^n for a whole n, where that is a normal number.
template <class V>
UNWARP_LANE_OP V power_of_two(V n) {
  return V(bits_of(n + constant<V>(rounder<V> + exponent_bias<V>)) << fraction_bits<V>);
}

// Arithmetic ------------------------------------------------------------------------------------

// a * b + c, fused if the machine can.
template <class V>
UNWARP_LANE_OP V mad(V a, V b, V c) {
  if constexpr (has_fma) {
    return multiply_add(a, b, c);
  } else {
    return a * b + c;
  }
}

// a * b + c, where the product's low half matters because the sum cancels its high half.
template <class V>
UNWARP_LANE_OP V fused(V a, V b, V c) {
  if constexpr (has_fma) {
    return multiply_add(a, b, c);
  } else {
    constexpr int dropped = (Format<V>::digits + 1) / 2;
    const V a_high = V(bits_of(a) >> dropped << dropped), a_low = a - a_high;
    const V b_high = V(bits_of(b) >> dropped << dropped), b_low = b - b_high;
    const V product = a * b;
    const V error = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
    return product + c + error;
  }
}

template <class V, class... Rest>
UNWARP_LANE_OP V by_pairs(V x, [[maybe_unused]] V square, double first, double second,
                          Rest... rest) {
  const V pair = mad(constant<V>(second), x, constant<V>(first));
  if constexpr (sizeof...(rest) == 0) {
    return pair;
  } else if constexpr (sizeof...(rest) == 1) {
    return mad(constant<V>(rest...), square, pair);
  } else {
    return mad(by_pairs(x, square, rest...), square, pair);
  }
}

// The constant term comes first. Horner's rule rounds least, so it takes the terms that matter
// most; the others go in pairs, which halves the chain of dependent operations.
//
// All coefficients are near-minimax fits for the error of the function's result. They were rounded
// one at a time, lowest first, and the rest were fitted again.
template <int HornerSteps = 1, class V, class... Rest>
UNWARP_LANE_OP V polynomial([[maybe_unused]] V x, double first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return constant<V>(first);
  } else if constexpr (HornerSteps <= 0 && sizeof...(rest) >= 3) {
    return by_pairs(x, x * x, first, rest...);
  } else {
    return mad(polynomial<HornerSteps - 1>(x, rest...), x, constant<V>(first));
  }
}

// A number with about twice the digits: the sum of a high part and a smaller correction.
template <class V>
struct Wide {
  V high, low;
};

template <class V>
UNWARP_LANE_OP Wide<V> exact_product(V a, V b) {
  const V product = rounded(a * b);
  return {product, fused(a, b, -product)};
}

// `large` must be zero, or have an exponent no less than that of `small`.
template <class V>
UNWARP_LANE_OP Wide<V> exact_sum(V large, V small) {
  const V sum = large + small;
  return {sum, large - sum + small};
}

// The divisor's low part must be within a few units in the last place of its high part.
template <class V>
UNWARP_LANE_OP V quotient(Wide<V> dividend, Wide<V> divisor) {
  const V inverse = 1 / divisor.high;
  const V rough = rounded((dividend.high + dividend.low) * inverse);
  const V rest =
      fused(-rough, divisor.high, dividend.high) + mad(-rough, divisor.low, dividend.low);
  return mad(rest, inverse, rough);
}

}  // namespace unwarp::lanes::maths

#endif
