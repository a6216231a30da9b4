// Powers, as e^(y ln x) or by a few multiplications.
#ifndef UNWARP_LANES_MATH_POWER_HPP
#define UNWARP_LANES_MATH_POWER_HPP

#include "logarithm.hpp"

namespace unwarp::lanes::maths {

// The exponential magnifies the logarithm's error by up to 88 or 709, so this has digits to spare.
// With s = f / (2 + f), ln(1 + f) is 2 atanh(s), which is 2s and a cubic term.
template <class V>
UNWARP_LANE_OP Wide<V> wide_log(Decomposed<V> x) {
  const V f = x.fraction - 1, inverse = 1 / (x.fraction + 1);
  const V s = rounded(f * inverse), twice = s + s;
  const V s_low = fused(-s, f, f - twice) * inverse;
  const V square = rounded(s * s);
  V cubic, low = mad(s_low, mad(square, constant<V>(2), constant<V>(2)),
                     rounded(x.exponent * ln_2<V>().low));
  if constexpr (is_single<V>) {
    // (2 atanh(s) - 2s) / s^3
    cubic = rounded(square * s *
                    polynomial(square, 0x1.555554p-1, 0x1.999bd6p-2, 0x1.23f0f8p-2, 0x1.ec38fcp-3));
  } else {
    // (2 atanh(s) - 2s - 2s^3 / 3) / s^5
    const V rest = polynomial(square, 0x1.9999999999b33p-2, 0x1.2492492457798p-2,
                              0x1.c71c722deb995p-3, 0x1.745ce9b448ce9p-3, 0x1.3b1ef4c7fbd8bp-3,
                              0x1.0f7f182820d71p-3, 0x1.0e4a790d111e4p-3);
    const Wide<V> factor = exact_sum(constant<V>(2.0 / 3), rounded(square * rest));
    const V factor_low = factor.low + constant<V>(0x1p-53 / 3);  // What 2.0 / 3 lacks.
    const Wide<V> cube = exact_product(square, s);
    const V cube_low = mad(fused(s, s, -square), s, cube.low);
    const Wide<V> product = exact_product(cube.high, factor.high);
    cubic = product.high;
    low += mad(cube_low, factor.high, mad(cube.high, factor_low, product.low));
  }
  const Wide<V> linear = exact_sum(x.exponent * ln_2<V>().high, twice);
  const Wide<V> sum = exact_sum(linear.high, cubic);
  return {sum.high, sum.low + (linear.low + low)};
}

struct Pow {
  UNWARP_SCALAR_FORMS(::pow)

  template <class V>
  UNWARP_LANE_OP static V of_positive(Decomposed<V> x, V y) {
    const Wide<V> logarithm = wide_log(x);
    const auto [high, low] = exact_product(y, logarithm.high);
    return exp_of_wide<V>({high, mad(y, logarithm.low, low)});
  }

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x, V y) {
    const V power = of_positive(decomposed(x, root_of_half), y);
    return {y == 2 ? x * x : power, is_positive_normal(x) & (magnitude(y) < infinity<V>())};
  }

  template <class V>
  UNWARP_LANE_OP static V careful(V x, V y) {
    const V base = magnitude(x), one = constant<V>(1);
    const auto is_extreme = (base == 0) | (base == infinity<V>());
    V power = of_positive(decomposed_with_care(base, root_of_half), y);
    power = is_extreme ? (y > 0 ? base : 1 / base) : base == 1 ? one : power;
    const auto is_whole = round_to_zero(y) == y;
    const auto is_odd = is_whole & (round_to_zero(y / 2) != y / 2);
    power = is_odd ? flipped(power, sign_of(x)) : power;
    const auto is_undefined = ((x < 0) & ~is_whole & ~is_extreme) | (x != x) | (y != y);
    const auto is_one = (y == 0) | (x == 1);
    return is_one ? one : y == 2 ? x * x : is_undefined ? not_a_number<V>() : power;
  }
};

// __powf, which a GPU computes in just this way.
struct FastPow {
  static float scalar(float x, float y) { return ::__powf(x, y); }

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x, V y) {
    const auto [fraction, n] = decomposed(x, root_of_half);
    const V f = fraction - 1;
    const V logarithm = mad(log_tail(f, f), constant<V>(log2_of_e), n);
    return {Exp2::common(rounded(y * logarithm)),
            is_positive_normal(x) & (magnitude(y) < infinity<V>())};
  }

  template <class V>
  UNWARP_LANE_OP static V careful(V x, V y) {
    return x < 0 ? not_a_number<V>() : Pow::careful(x, y);
  }
};

// x^0.5 differs from sqrt(x) at -0 and at -infinity.
template <class V>
UNWARP_LANE_OP V half_power(V x) {
  return x == -infinity<V>() ? -x : magnitude(square_root(x));
}

// Passes `apply` a cheaper way to raise a vector to `y`, if one stays within pow's bound.
template <class T, class Apply, class Otherwise>
UNWARP_LANE_OP auto with_short_power(T y, Apply apply, Otherwise otherwise) {
  using V = Vector<T>;
  if (y == 2) return apply([](V x) UNWARP_INLINED { return x * x; });
  if (y == 3) return apply([](V x) UNWARP_INLINED { return x * x * x; });
  if (y == 4) return apply([](V x) UNWARP_INLINED { return x * x * (x * x); });
  if (y == 5 && is_single<V>) return apply([](V x) UNWARP_INLINED { return x * x * (x * x) * x; });
  if (y == 1) return apply([](V x) UNWARP_INLINED { return x; });
  if (y == -1) return apply([](V x) UNWARP_INLINED { return 1 / x; });
  if (y == 0.5f) return apply([](V x) UNWARP_INLINED { return half_power(x); });
  if (y == -0.5f) return apply([](V x) UNWARP_INLINED { return 1 / half_power(x); });
  if (y == 1.5f) return apply([](V x) UNWARP_INLINED { return half_power(x) * magnitude(x); });
  return otherwise();
}

template <class L, class T>
UNWARP_READS_ONLY UNWARP_OUT_OF_LINE L uniform_power(std::uint32_t active, const L& x, T y) {
  return with_short_power(
      y, [&](auto raise) UNWARP_INLINED { return map<L>(raise, x); },
      [&]() UNWARP_INLINED { return evaluate_gang<Pow, L>(active, x, L(y)); });
}

template <class T>
UNWARP_COMPUTES_ONLY UNWARP_OUT_OF_LINE T scalar_power(T x, T y) {
  return with_short_power(
      y, [&](auto raise) UNWARP_INLINED { return element(raise(splat(x)), 0); },
      [&]() UNWARP_INLINED { return evaluate_one<Pow, T>(x, y); });
}

}  // namespace unwarp::lanes::maths

namespace unwarp::lanes::simd {

template <class X, class Y, class... Active>
UNWARP_LANE_OP auto pow(const X& x, const Y& y, Active... active) {
  using namespace maths;
  if constexpr (uses_libm || !is_scalar<Y>) {
    return evaluate<Pow>(active_bits(active...), x, y);
  } else if constexpr (is_scalar<X>) {
    return y == 2 ? rounded(x * x) : scalar_power(x, y);
  } else {
    using L = CommonLanes<X>;
    const auto square = [](auto v) UNWARP_INLINED { return rounded(v * v); };
    if (y == 2) return map<L>(square, x);
    return detached(uniform_power(active_bits(active...), spilled<L>(x), y));
  }
}

UNWARP_FUNCTION_OF_TWO(fast_pow, FastPow)

}  // namespace unwarp::lanes::simd

#endif
