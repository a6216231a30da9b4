// The inverse trigonometric functions. Each is a whole number of eighth turns and a small angle.
#ifndef UNWARP_LANES_MATH_ARCS_HPP
#define UNWARP_LANES_MATH_ARCS_HPP

#include "evaluate.hpp"

namespace unwarp::lanes::maths {

// eighths pi / 4 + r + r^3 series. The high part of pi / 4 is short, so its multiples are exact.
template <class V>
UNWARP_LANE_OP V angle_from(V eighths, V r, V cube, V series) {
  const V low =
      mad(cube, series, rounded(eighths * constant<V>(0x1.5110b4p-23, 0x1.1a62633145c07p-55)));
  return mad(eighths, constant<V>(0x1.921fbp-1, 0x1.921fb54442d18p-1), r + low);
}

// The angle of the point (x, y), where y is positive, and |x| + y is finite or x is 1.
template <class V>
UNWARP_LANE_OP V direction(V y, V x) {
  const V across = magnitude(x);
  const auto is_steep = y > across + across, is_flat = y + y <= across;
  // Turning the point back by one or two eighths brings the tangent within [-1/2, 1/2].
  const V rise = is_flat ? y : is_steep ? -across : y - across;
  const V run = is_flat ? across : is_steep ? y : y + across;
  const V eighths = is_flat ? V{} : is_steep ? constant<V>(2) : constant<V>(1);
  const V t = flipped(zero_unless(run != 0, rise / run), sign_of(x)), square = t * t;
  const V mirrored = with_sign_of(constant<V>(1), x) < 0 ? 4 - eighths : eighths;
  // (atan(t) - t) / t^3
  if constexpr (is_single<V>) {
    return angle_from(mirrored, t, square * t,
                      polynomial(square, -0x1.555512p-2, 0x1.997b1cp-3, -0x1.224b7ep-3,
                                 0x1.a0127cp-4, -0x1.a4355ap-5));
  } else {
    return angle_from(mirrored, t, square * t,
                      polynomial(square, -0x1.5555555555552p-2, 0x1.99999999990dfp-3,
                                 -0x1.2492492453ad1p-3, 0x1.c71c71ab0d2fep-4, -0x1.745d13929e517p-4,
                                 0x1.3b1360ebbc756p-4, -0x1.110c73de7cd0ep-4, 0x1.e18303880e08dp-5,
                                 -0x1.ac73a2f8f6431p-5, 0x1.77ffade627ab2p-5, -0x1.3025a7b2392aep-5,
                                 0x1.83c06c7907898p-6, -0x1.1259d8886353p-7));
  }
}

struct Atan {
  UNWARP_SCALAR_FORMS(::atan)

  template <class V>
  UNWARP_LANE_OP static V common(V x) {
    return flipped(direction(magnitude(x), constant<V>(1)), sign_of(x));
  }
};

struct Atan2 {
  UNWARP_SCALAR_FORMS(::atan2)

  template <class V>
  UNWARP_LANE_OP static Attempt<V> common(V y, V x) {
    return {flipped(direction(magnitude(y), x), sign_of(y)),
            magnitude(x) + magnitude(y) < infinity<V>()};
  }
};

// Beyond 1/2, asin(x) is pi / 2 - 2 asin(sqrt((1 - x) / 2)).
template <class V>
struct ReducedSine {
  Condition<V> is_large;
  V square, r;  // `r` has the sign of x, and is doubled where x is large.

  UNWARP_LANE_OP explicit ReducedSine(V x) {
    const V size = magnitude(x);
    is_large = size > constant<V>(0.5);
    square = is_large ? (1 - size) / 2 : x * x;
    r = is_large ? flipped(2 * square_root(square), sign_of(x)) : x;
  }

  // (asin(s) - s) / s^3
  UNWARP_LANE_OP V series() const {
    if constexpr (is_single<V>) {
      return polynomial(square, 0x1.5555c8p-3, 0x1.330206p-4, 0x1.747b7p-5, 0x1.8c4182p-6,
                        0x1.59597ap-5);
    } else {
      return polynomial(square, 0x1.555555555539p-3, 0x1.333333336e7ccp-4, 0x1.6db6db427e671p-5,
                        0x1.f1c72c376853ap-6, 0x1.6e89f4697b297p-6, 0x1.1c6bdf157982p-6,
                        0x1.c6fdf5db6f8c6p-7, 0x1.8ec1a0ba83728p-7, 0x1.abdb31a1859a9p-8,
                        0x1.3fec903e9dbccp-6, -0x1.09c67e02cc496p-6, 0x1.05691c49a8fc8p-5);
    }
  }
};

struct Asin {
  UNWARP_SCALAR_FORMS(::asin)

  template <class V>
  UNWARP_LANE_OP static V common(V x) {
    const ReducedSine<V> sine(magnitude(x));
    const V r = sine.is_large ? -sine.r : sine.r;
    const V eighths = zero_unless(sine.is_large, constant<V>(2));
    return flipped(angle_from(eighths, r, sine.square * r, sine.series()), sign_of(x));
  }
};

struct Acos {
  UNWARP_SCALAR_FORMS(::acos)

  template <class V>
  UNWARP_LANE_OP static V common(V x) {
    const ReducedSine<V> sine(x);
    const V r = sine.is_large ? sine.r : -sine.r;
    const V eighths = sine.is_large ? zero_unless(x < 0, constant<V>(4)) : constant<V>(2);
    return angle_from(eighths, r, sine.square * r, sine.series());
  }
};

}  // namespace unwarp::lanes::maths

namespace unwarp::lanes::simd {

UNWARP_FUNCTION_OF_ONE(asin, Asin)
UNWARP_FUNCTION_OF_ONE(acos, Acos)
UNWARP_FUNCTION_OF_ONE(atan, Atan)
UNWARP_FUNCTION_OF_TWO(atan2, Atan2)

}  // namespace unwarp::lanes::simd

#endif
