// The two 16-bit floating-point types. Conversions round to nearest, with ties to even.
//
// All is done on bits and floats, so that any compiler builds it and the translator can lower it.
#ifndef UNWARP_HALF_HPP
#define UNWARP_HALF_HPP

#include <type_traits>

#include "cuda/conversions.hpp"

namespace unwarp {
namespace detail {

// Drops the lowest `count` bits. A carry runs on into the exponent, as it should.
inline unsigned without_low_bits(unsigned bits, unsigned count) {
  const unsigned is_odd = (bits >> count) & 1u;
  return (bits + (1u << (count - 1u)) - 1u + is_odd) >> count;
}

// An inexact result is made odd, so that rounding it again is as good as rounding once.
inline float rounded_to_odd(double value) {
  const float nearest = static_cast<float>(value);
  if (nearest == value || value != value) return nearest;
  const bool went_outward = value < 0 ? nearest < value : nearest > value;
  return __uint_as_float((__float_as_uint(nearest) - went_outward) | 1u);
}

template <class Number>
float for_narrowing(Number value) {
  if constexpr (std::is_same_v<Number, float> || sizeof(Number) < 4) {
    return value;
  } else {
    return rounded_to_odd(static_cast<double>(value));
  }
}

}  // namespace detail

inline unsigned short half_bits(float value) {
  const unsigned bits = __float_as_uint(value);
  const unsigned sign = (bits >> 16) & 0x8000u, magnitude = bits & 0x7fffffffu;
  if (magnitude > 0x7f800000u) return sign | 0x7e00u;   // NaN
  if (magnitude >= 0x47800000u) return sign | 0x7c00u;  // 2^16 and beyond
  if (magnitude >= 0x38800000u)                         // 2^-14, the least normal number
    return sign | detail::without_low_bits(magnitude - 0x38000000u, 13u);
  // Floats near a half are 2^-24 apart, like the subnormal numbers, so the addition rounds.
  return sign | (__float_as_uint(__uint_as_float(magnitude) + 0.5f) & 0x7ffu);
}

inline float half_value(unsigned short bits) {
  const unsigned sign = (bits & 0x8000u) << 16, magnitude = bits & 0x7fffu;
  if (magnitude < 0x400u) return __uint_as_float(sign | __float_as_uint(magnitude * 0x1p-24f));
  const unsigned bias = magnitude < 0x7c00u ? 0x38000000u : 0x70000000u;
  return __uint_as_float(sign | ((magnitude << 13) + bias));
}

inline unsigned short bfloat16_bits(float value) {
  const unsigned bits = __float_as_uint(value);
  return value != value ? (bits >> 16) | 0x40u : detail::without_low_bits(bits, 16u);
}

inline float bfloat16_value(unsigned short bits) { return __uint_as_float(unsigned{bits} << 16); }

struct Half;
struct BFloat16;

template <class Type>
constexpr bool is_half_width = std::is_same_v<Type, Half> || std::is_same_v<Type, BFloat16>;

// IEEE 754 binary16. The members of both types have the names that XPU code knows.
struct Half {
  unsigned short val;

  Half() = default;
  template <class Number,
            std::enable_if_t<std::is_arithmetic_v<Number> || is_half_width<Number>, int> = 0>
  Half(Number value) : val(half_bits(detail::for_narrowing(value))) {}
  operator float() const { return half_value(val); }
};

// The upper half of a float.
struct BFloat16 {
  unsigned short val_;

  BFloat16() = default;
  template <class Number,
            std::enable_if_t<std::is_arithmetic_v<Number> || is_half_width<Number>, int> = 0>
  BFloat16(Number value) : val_(bfloat16_bits(detail::for_narrowing(value))) {}
  operator float() const { return bfloat16_value(val_); }
};

// Two operands of one type give that type: a float has enough bits to round these twice. Any other
// mixture, and each comparison, goes by the conversion to float.
#define UNWARP_HALF_OPERATOR(op)                                                     \
  template <class Real, std::enable_if_t<is_half_width<Real>, int> = 0>              \
  Real operator op(Real left, Real right) {                                          \
    return static_cast<float>(left) op static_cast<float>(right);                    \
  }                                                                                  \
  template <class Real, class Other, std::enable_if_t<is_half_width<Real>, int> = 0> \
  Real& operator op## = (Real & left, Other right) {                                 \
    return left = left op right;                                                     \
  }
UNWARP_HALF_OPERATOR(+)
UNWARP_HALF_OPERATOR(-)
UNWARP_HALF_OPERATOR(*)
UNWARP_HALF_OPERATOR(/)
#undef UNWARP_HALF_OPERATOR

template <class Real, std::enable_if_t<is_half_width<Real>, int> = 0>
Real operator-(Real value) {
  return -static_cast<float>(value);
}

}  // namespace unwarp

#endif
