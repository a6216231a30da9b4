// The error function, its complement, and the normal distribution.
#ifndef UNWARP_LANES_MATH_ERROR_FUNCTION_HPP
#define UNWARP_LANES_MATH_ERROR_FUNCTION_HPP

#include "../../cuda/math.hpp"
#include "logarithm.hpp"

namespace unwarp::lanes::maths {

struct Erf {
  UNWARP_SCALAR_FORMS(::erf)

  template <class V>
  UNWARP_LANE_OP static V common(V x) {
    const V size = lesser(constant<V>(4, 6), magnitude(x));  // From there on the result is 1.
    V series;                                                // erf(x) / x - 1, up to 1
    V root;  // The fourth root of erfc(x), from 1 on
    if constexpr (is_single<V>) {
      series = polynomial<2>(size * size, 0x1.06eba8p-3, -0x1.81273ep-2, 0x1.ce2cf2p-4,
                             -0x1.b7f88cp-6, 0x1.54017p-8, -0x1.a3d7ecp-11, 0x1.4916f2p-14);
      root = polynomial<2>(size - 1, 0x1.427126p-1, -0x1.a97514p-2, 0x1.1ba5dcp-8, 0x1.a0136p-5,
                           -0x1.e2c70ep-9, -0x1.6b9042p-8, 0x1.659dbap-10, 0x1.4fa446p-17,
                           -0x1.8a03dcp-16);
    } else {
      series = polynomial<2>(size * size, 0x1.06eba8214db68p-3, -0x1.812746b0379b2p-2,
                             0x1.ce2f21a0408cfp-4, -0x1.b82ce311edfd1p-6, 0x1.565bccf7e08f3p-8,
                             -0x1.c02db0144ab2ep-11, 0x1.f9a2b74d0afa5p-14, -0x1.f4ca1fcbe7458p-17,
                             0x1.b97e3f24e6351p-20, -0x1.5bfe5775c4f26p-23, 0x1.d6e30a1284884p-27,
                             -0x1.ab13519da1cd7p-31);
      root =
          polynomial<2>(size - 1, 0x1.427126547746ep-1, -0x1.a974fbfa9be62p-2, 0x1.1ad5cbacf5114p-8,
                        0x1.a0e537ae738a2p-5, -0x1.082c9d058694ap-8, -0x1.432598f9806f8p-8,
                        0x1.9743b407d7b1ep-11, 0x1.367fb8fbe92cbp-12, -0x1.33df6dbb6b6ebp-14,
                        -0x1.3ed2aa747e2a1p-17, 0x1.e6742ecbb43adp-19, 0x1.1d4aa00517b3bp-22,
                        -0x1.2cd0cd1c73eb7p-23, -0x1.e6698c24d7cb3p-28, 0x1.32f3548610c66p-29,
                        0x1.3b0c4789ccefdp-29, -0x1.0777d37ac68ffp-30, 0x1.7e7853b853d3cp-33,
                        -0x1.34e36939ea648p-36, 0x1.10af3270fa48p-40, -0x1.9d67cd2d0fe84p-46);
    }
    const V large = mad(-(root * root), root * root, constant<V>(1));
    return flipped(size < 1 ? mad(size, series, size) : large, sign_of(x));
  }
};

// limit * erfc(a) / 2, where a is x * stretch. The exponential is sensitive to a^2, so that is
// found from x and `squared_stretch`, which is a power of two.
template <class V>
UNWARP_LANE_OP V upper_tail(V x, double stretch, double squared_stretch, double limit) {
  const V size = lesser(constant<V>(10.1 / stretch, 27.3 / stretch), magnitude(x));
  const V t = size / (size + constant<V>(2 / stretch, 4 / stretch));
  V series;  // ((1 + 2a) e^(a^2) erfc(a) - 1) / t
  if constexpr (is_single<V>) {
    series = polynomial<2>(t - 0.5f, 0x1.1ba03ap-1, -0x1.7a9dbap0, 0x1.a1330ep0, -0x1.44dfd6p-1,
                           -0x1.dca1ep-2, 0x1.aa1994p-2, 0x1.1760f2p-2, -0x1.c38da4p-3,
                           -0x1.9666e2p-3, 0x1.c0e9cp-6);
  } else {
    series = polynomial<2>(
        t - 0.5, 0x1.dd2c8b74febf6p-2, -0x1.7d8f1c4524748p0, 0x1.8d4ecb405c61ep1,
        -0x1.47938f4c72e66p2, 0x1.c0398cb6f0dc1p2, -0x1.00428c8ff4629p3, 0x1.e1a956434fc7fp2,
        -0x1.625ed09310f03p2, 0x1.63f2603ac46d6p1, -0x1.a2beea196274bp-2, -0x1.77d64fb2b34cdp-1,
        0x1.4dce1b0dcf69dp-1, -0x1.1ed76d0131369p-4, -0x1.09fe919059475p-2, 0x1.36b733367970dp-3,
        0x1.23fe354387e8p-4, -0x1.a6794675acba5p-4, -0x1.9f306126e8365p-7, 0x1.deccac1accac5p-5,
        0x1.1b60b8b39c5a3p-8, -0x1.9af4f9fe341a9p-6, -0x1.fe45f6728380cp-8);
  }
  const Wide<V> exponent = exact_product(size * constant<V>(-squared_stretch), size);
  const auto reduced = reduced_exponent(exponent.high, exponent.low);
  const V power = reduced.power();
  const V divisor = mad(size, constant<V>(4 * stretch / limit), constant<V>(2 / limit));
  const V tail = rounded(reduced.scale.times(mad(power, t * series, power) / divisor));
  return x < 0 ? constant<V>(limit) - tail : tail;
}

struct Erfc {
  UNWARP_SCALAR_FORMS(::erfc)

  template <class V>
  UNWARP_LANE_OP static V common(V x) {
    return upper_tail(x, 1, 1, 2);
  }
};

struct NormalCdf {
  UNWARP_SCALAR_FORMS(::normcdf)

  template <class V>
  UNWARP_LANE_OP static V common(V x) {
    return upper_tail(-x, root_of_half, 0.5, 1);
  }
};

}  // namespace unwarp::lanes::maths

namespace unwarp::lanes::simd {

UNWARP_FUNCTION_OF_ONE(erf, Erf)
UNWARP_FUNCTION_OF_ONE(erfc, Erfc)
UNWARP_FUNCTION_OF_ONE(normcdf, NormalCdf)

}  // namespace unwarp::lanes::simd

#endif
