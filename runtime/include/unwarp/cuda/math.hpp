// The part of CUDA's maths library that the C library lacks.
#ifndef UNWARP_CUDA_MATH_HPP
#define UNWARP_CUDA_MATH_HPP

#include <math.h>

namespace unwarp::detail {

// Each is evaluated in a type wider than its result: double for float, long double for double.
template <class Wide>
struct Special {
  static Wide erfinv(Wide value);
  static Wide erfcinv(Wide value);
  static Wide erfcx(Wide value);
  static Wide normcdf(Wide value);
  static Wide normcdfinv(Wide value);
  static Wide cyl_bessel_i0(Wide value);
  static Wide cyl_bessel_i1(Wide value);
};
extern template struct Special<double>;
extern template struct Special<long double>;

void sine_and_cosine_of_half_turns(double half_turns, double* sine, double* cosine);

// The wider type cannot overflow. As in hypot, an infinite coordinate outweighs a NaN.
template <class Wide, class Real>
Wide euclidean_length(int count, const Real* coordinates) {
  Wide sum = 0;
  for (int axis = 0; axis < count; ++axis) {
    const Wide coordinate = coordinates[axis];
    if (__builtin_isinf(coordinate)) return INFINITY;
    sum += coordinate * coordinate;
  }
  return sqrt(sum);
}

}  // namespace unwarp::detail

// Newer C libraries declare some of the functions below. `noexcept` matches those declarations.

inline double rsqrt(double value) noexcept { return 1 / sqrt(value); }
inline float rsqrtf(float value) noexcept { return 1 / sqrtf(value); }
inline double rcbrt(double value) noexcept { return double(1 / cbrtl(value)); }
inline float rcbrtf(float value) noexcept { return float(1 / cbrt(double{value})); }
inline double fdivide(double dividend, double divisor) noexcept { return dividend / divisor; }
inline float fdividef(float dividend, float divisor) noexcept { return dividend / divisor; }

inline void sincospi(double half_turns, double* sine, double* cosine) noexcept {
  ::unwarp::detail::sine_and_cosine_of_half_turns(half_turns, sine, cosine);
}
inline void sincospif(float half_turns, float* sine, float* cosine) noexcept {
  double wide_sine, wide_cosine;
  sincospi(half_turns, &wide_sine, &wide_cosine);
  *sine = float(wide_sine), *cosine = float(wide_cosine);
}
inline double sinpi(double half_turns) noexcept {
  double sine, cosine;
  sincospi(half_turns, &sine, &cosine);
  return sine;
}
inline double cospi(double half_turns) noexcept {
  double sine, cosine;
  sincospi(half_turns, &sine, &cosine);
  return cosine;
}
inline float sinpif(float half_turns) noexcept { return float(sinpi(half_turns)); }
inline float cospif(float half_turns) noexcept { return float(cospi(half_turns)); }

#define UNWARP_FLOAT_OVERLOAD(name) \
  inline float name(float value) noexcept { return name##f(value); }

#define UNWARP_SPECIAL(name) \
  inline double name(double value) noexcept { \
    return double(::unwarp::detail::Special<long double>::name(value)); \
  } \
  inline float name##f(float value) noexcept { \
    return float(::unwarp::detail::Special<double>::name(value)); \
  } \
  UNWARP_FLOAT_OVERLOAD(name)

UNWARP_SPECIAL(erfinv)
UNWARP_SPECIAL(erfcinv)
UNWARP_SPECIAL(erfcx)
UNWARP_SPECIAL(normcdf)
UNWARP_SPECIAL(normcdfinv)
UNWARP_SPECIAL(cyl_bessel_i0)
UNWARP_SPECIAL(cyl_bessel_i1)
UNWARP_FLOAT_OVERLOAD(rsqrt)
UNWARP_FLOAT_OVERLOAD(rcbrt)
UNWARP_FLOAT_OVERLOAD(sinpi)
UNWARP_FLOAT_OVERLOAD(cospi)
UNWARP_FLOAT_OVERLOAD(exp10)
UNWARP_FLOAT_OVERLOAD(j0)
UNWARP_FLOAT_OVERLOAD(j1)
UNWARP_FLOAT_OVERLOAD(y0)
UNWARP_FLOAT_OVERLOAD(y1)
#undef UNWARP_SPECIAL
#undef UNWARP_FLOAT_OVERLOAD

inline float jn(int order, float value) noexcept { return jnf(order, value); }
inline float yn(int order, float value) noexcept { return ynf(order, value); }
inline void sincos(float angle, float* sine, float* cosine) noexcept {
  sincosf(angle, sine, cosine);
}
inline void sincospi(float half_turns, float* sine, float* cosine) noexcept {
  sincospif(half_turns, sine, cosine);
}

#define UNWARP_NORMS(Real, Wide, suffix) \
  inline Real norm##suffix(int count, const Real* coordinates) noexcept { \
    return Real(::unwarp::detail::euclidean_length<Wide>(count, coordinates)); \
  } \
  inline Real rnorm##suffix(int count, const Real* coordinates) noexcept { \
    return Real(1 / ::unwarp::detail::euclidean_length<Wide>(count, coordinates)); \
  } \
  inline Real rhypot##suffix(Real x, Real y) noexcept { \
    const Real coordinates[] = {x, y}; \
    return rnorm##suffix(2, coordinates); \
  } \
  inline Real norm4d##suffix(Real x, Real y, Real z, Real w) noexcept { \
    const Real coordinates[] = {x, y, z, w}; \
    return norm##suffix(4, coordinates); \
  } \
  inline Real rnorm4d##suffix(Real x, Real y, Real z, Real w) noexcept { \
    const Real coordinates[] = {x, y, z, w}; \
    return rnorm##suffix(4, coordinates); \
  } \
  inline Real norm3d##suffix(Real x, Real y, Real z) noexcept { \
    return norm4d##suffix(x, y, z, 0); \
  } \
  inline Real rnorm3d##suffix(Real x, Real y, Real z) noexcept { \
    return rnorm4d##suffix(x, y, z, 0); \
  }
UNWARP_NORMS(double, long double, )
UNWARP_NORMS(float, double, f)
#undef UNWARP_NORMS

#endif
