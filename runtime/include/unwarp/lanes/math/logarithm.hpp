// Logarithms. Each writes its argument as 2^n (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
#ifndef UNWARP_LANES_MATH_LOGARITHM_HPP
#define UNWARP_LANES_MATH_LOGARITHM_HPP

#include "exponential.hpp"

namespace unwarp::lanes::maths {

inline constexpr double root_of_half = 0.7071067811865476;

// ln(1 + f) - f + extra
template <class V>
UNWARP_LANE_OP V log_tail(V f, V extra) {
  if constexpr (is_single<V>) {
    // (ln(1 + f) - f) / f^2
    return mad(
        f * f,
        polynomial(f, -0x1.fffff8p-2, 0x1.55555p-2, -0x1.000432p-2, 0x1.99a412p-3, -0x1.5425bcp-3,
                   0x1.226ee2p-3, -0x1.0f40fep-3, 0x1.085a86p-3, -0x1.382f6cp-4),
        extra);
  } else {
    // ln(1 + f) is 2 atanh(s), and 2s is f - sf. The polynomial is (2 atanh(s) - 2s) / s^3.
    const V s = f / (2 + f), square = s * s;
    return mad(s,
               mad(square,
                   polynomial(square, 0x1.5555555555593p-1, 0x1.999999997fa54p-2,
                              0x1.2492494221cd1p-2, 0x1.c71c51e0cb0ccp-3, 0x1.7466477cc92fbp-3,
                              0x1.39a0d62d39e13p-3, 0x1.2f0ead363a831p-3),
                   -f),
               extra);
  }
}

template <class V>
UNWARP_LANE_OP V natural_log(V n, V f, V extra = constant<V>(-0.0)) {
  return mad(n, ln_2<V>().high, f + log_tail(f, mad(n, ln_2<V>().low, extra)));
}

// whole + ln(1 + f) * log_of_e. The leading terms are summed without error, which makes the
// logarithms of the base's powers exact.
template <class V>
UNWARP_LANE_OP V log_in_base(Wide<V> whole, V f, Wide<V> log_of_e) {
  const V high = mad(f, log_of_e.high, whole.high);
  const V low = fused(f, log_of_e.high, whole.high - high) + mad(f, log_of_e.low, whole.low);
  return high + mad(log_tail(f, constant<V>(-0.0)), log_of_e.high, low);
}

// Base::of takes n and f.
template <class Base>
struct Logarithm : Base, Short {
  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x) {
    const auto [fraction, n] = decomposed(x, root_of_half);
    return {Base::of(n, fraction - 1), is_positive_normal(x)};
  }

  template <class V>
  UNWARP_LANE_OP static V careful(V x) {
    const auto [fraction, n] = decomposed_with_care(x, root_of_half);
    const V special = x == 0 ? -infinity<V>() : x < 0 ? not_a_number<V>() : x;
    return ((x > 0) & (x < infinity<V>())) ? Base::of(n, fraction - 1) : special;
  }
};

struct BaseE {
  UNWARP_SCALAR_FORMS(::log)

  template <class V>
  UNWARP_LANE_OP static V of(V n, V f) {
    return natural_log(n, f);
  }
};

struct Base2 {
  UNWARP_SCALAR_FORMS(::log2)

  template <class V>
  UNWARP_LANE_OP static V of(V n, V f) {
    return log_in_base<V>({n, constant<V>(-0.0)}, f,
                          {constant<V>(0x1.715476p0, 0x1.71547652b82fep0),
                           constant<V>(0x1.4ae0cp-26, 0x1.777d0ffda0d24p-56)});
  }
};

struct Base10 {
  UNWARP_SCALAR_FORMS(::log10)

  template <class V>
  UNWARP_LANE_OP static V of(V n, V f) {
    // n log10(2), whose high part is exact.
    const Wide<V> whole{n * constant<V>(0x1.344p-2, 0x1.34413509f8p-2),
                        rounded(n * constant<V>(0x1.3509f8p-18, -0x1.80433b83b532ap-44))};
    return log_in_base(whole, f,
                       {constant<V>(0x1.bcb7b2p-2, 0x1.bcb7b1526e50ep-2),
                        constant<V>(-0x1.5b235ep-27, 0x1.95355baaafad3p-57)});
  }
};

struct Log1p {
  UNWARP_SCALAR_FORMS(::log1p)

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V x) {
    const V sum = 1 + x;
    const auto [fraction, n] = decomposed(sum, root_of_half);
    // Near zero x itself is f. Elsewhere, what the sum lost is added to first order.
    const V lost = zero_unless(n != 0, x - (sum - 1));
    const V result = natural_log(n, n != 0 ? fraction - 1 : x, lost / sum);
    return {with_sign_of(result, x), is_positive_normal(sum)};
  }

  template <class V>
  UNWARP_LANE_OP static V careful(V x) {
    return x == -1 ? -infinity<V>() : x < -1 ? not_a_number<V>() : x;
  }
};

}  // namespace unwarp::lanes::maths

namespace unwarp::lanes::simd {

UNWARP_FUNCTION_OF_ONE(log, Logarithm<maths::BaseE>)
UNWARP_FUNCTION_OF_ONE(log2, Logarithm<maths::Base2>)
UNWARP_FUNCTION_OF_ONE(log10, Logarithm<maths::Base10>)
UNWARP_FUNCTION_OF_ONE(log1p, Log1p)

}  // namespace unwarp::lanes::simd

#endif
