/* CUDA's conversions and arithmetic with a stated rounding, for devices that only round to nearest:
   _rn to nearest, _rz toward zero, _ru up and _rd down. */
#ifndef UNWARP_SCRATCHPAD_ROUNDING_H
#define UNWARP_SCRATCHPAD_ROUNDING_H

typedef enum Rounding { toward_zero, upward, downward } Rounding;

/* `excess` has the sign of the exact result less the nearest one. */
#define UNWARP_STEP(Real, f)                                                          \
  UNWARP_DEVICE Real Real##_rounded(Real nearest, double excess, Rounding rounding) { \
    const bool is_positive = nearest > 0 || (nearest == 0 && excess > 0);             \
    const bool goes_up = rounding == toward_zero ? !is_positive : rounding == upward; \
    if (!(goes_up ? excess > 0 : excess < 0)) return nearest;                         \
    return nextafter##f(nearest, goes_up ? INFINITY : -INFINITY);                     \
  }                                                                                   \
  /* Keeps a product and a sum from being fused across it. */                         \
  UNWARP_DEVICE Real Real##_unfused(Real value) {                                     \
    const volatile Real stored = value;                                               \
    return stored;                                                                    \
  }
UNWARP_STEP(float, f)
UNWARP_STEP(double, )
#undef UNWARP_STEP

/* Rounds the exact sum of two doubles to a float. */
UNWARP_DEVICE float float_of_sum(double one, double other, Rounding rounding) {
  const double sum = one + other, part = sum - one, lost = (one - (sum - part)) + (other - part);
  if (sum == 0 && rounding == downward) return -(float)(-one - other); /* x - x is -0 here. */
  const float nearest = (float)sum;
  return isfinite(sum) ? float_rounded(nearest, (sum - nearest) + lost, rounding) : nearest;
}

/* A product of floats is exact as a double. A quotient or a root that is not a float is never so
   near to one that rounding to a double reaches it. */
#define UNWARP_DIRECTED(suffix, rounding)                                                          \
  UNWARP_DEVICE float __fadd##suffix(float a, float b) { return float_of_sum(a, b, rounding); }    \
  UNWARP_DEVICE float __fsub##suffix(float a, float b) { return float_of_sum(a, -b, rounding); }   \
  UNWARP_DEVICE float __fmaf##suffix(float a, float b, float c) {                                  \
    return float_of_sum((double)a * b, c, rounding);                                               \
  }                                                                                                \
  UNWARP_DEVICE float __double2float##suffix(double value) {                                       \
    return float_rounded((float)value, value - (float)value, rounding);                            \
  }                                                                                                \
  UNWARP_DEVICE float __fmul##suffix(float a, float b) {                                           \
    return __double2float##suffix((double)a * b);                                                  \
  }                                                                                                \
  UNWARP_DEVICE float __fdiv##suffix(float a, float b) {                                           \
    return __double2float##suffix((double)a / b);                                                  \
  }                                                                                                \
  UNWARP_DEVICE float __frcp##suffix(float a) { return __fdiv##suffix(1, a); }                     \
  UNWARP_DEVICE float __fsqrt##suffix(float a) { return __double2float##suffix(sqrt((double)a)); } \
  UNWARP_DEVICE float __int2float##suffix(int a) { return __double2float##suffix(a); }             \
  UNWARP_DEVICE float __uint2float##suffix(unsigned a) { return __double2float##suffix(a); }       \
  UNWARP_FROM_64_BITS(__ll2, long long, suffix, rounding)                                          \
  UNWARP_FROM_64_BITS(__ull2, unsigned long long, suffix, rounding)

/* Each half of the integer is exact as a double. */
#define UNWARP_FROM_64_BITS(stem, Integer, suffix, rounding)                                \
  UNWARP_DEVICE float stem##float##suffix(Integer a) {                                      \
    return a ? float_of_sum((double)(a - (unsigned)a), (unsigned)a, rounding) : 0.0f;       \
  }                                                                                         \
  UNWARP_DEVICE double stem##double##suffix(Integer a) {                                    \
    return double_rounded((double)a, ((double)(a - (unsigned)a) - (double)a) + (unsigned)a, \
                          rounding);                                                        \
  }

UNWARP_DIRECTED(_rz, toward_zero)
UNWARP_DIRECTED(_ru, upward)
UNWARP_DIRECTED(_rd, downward)
#undef UNWARP_FROM_64_BITS
#undef UNWARP_DIRECTED

#define UNWARP_NEAREST(Real, f, stem)                                                  \
  UNWARP_DEVICE Real stem##add_rn(Real a, Real b) {                                    \
    return Real##_unfused(a) + Real##_unfused(b);                                      \
  }                                                                                    \
  UNWARP_DEVICE Real stem##sub_rn(Real a, Real b) {                                    \
    return Real##_unfused(a) - Real##_unfused(b);                                      \
  }                                                                                    \
  UNWARP_DEVICE Real stem##mul_rn(Real a, Real b) { return Real##_unfused(a * b); }    \
  UNWARP_DEVICE Real stem##div_rn(Real a, Real b) { return a / b; }                    \
  UNWARP_DEVICE Real stem##rcp_rn(Real a) { return 1 / a; }                            \
  UNWARP_DEVICE Real stem##sqrt_rn(Real a) { return sqrt##f(a); }                      \
  UNWARP_DEVICE Real __fma##f##_rn(Real a, Real b, Real c) { return fma##f(a, b, c); } \
  UNWARP_DEVICE Real __int2##Real##_rn(int a) { return a; }                            \
  UNWARP_DEVICE Real __uint2##Real##_rn(unsigned a) { return a; }                      \
  UNWARP_DEVICE Real __ll2##Real##_rn(long long a) { return a; }                       \
  UNWARP_DEVICE Real __ull2##Real##_rn(unsigned long long a) { return a; }             \
  UNWARP_TO_INTEGER(Real, f, int, int, int)                                            \
  UNWARP_TO_INTEGER(Real, f, uint, unsigned, unsigned)                                 \
  UNWARP_TO_INTEGER(Real, f, ll, long, long long)                                      \
  UNWARP_TO_INTEGER(Real, f, ull, ulong, unsigned long long)

#define UNWARP_TO_INTEGER(Real, f, theirs, ours, Integer)                                         \
  UNWARP_DEVICE Integer __##Real##2##theirs##_rn(Real a) { return Real##_to_##ours(rint##f(a)); } \
  UNWARP_DEVICE Integer __##Real##2##theirs##_rz(Real a) { return Real##_to_##ours(a); }          \
  UNWARP_DEVICE Integer __##Real##2##theirs##_ru(Real a) { return Real##_to_##ours(ceil##f(a)); } \
  UNWARP_DEVICE Integer __##Real##2##theirs##_rd(Real a) { return Real##_to_##ours(floor##f(a)); }

UNWARP_NEAREST(float, f, __f)
UNWARP_NEAREST(double, , __d)
#undef UNWARP_TO_INTEGER
#undef UNWARP_NEAREST

UNWARP_DEVICE float __double2float_rn(double a) { return (float)a; }
UNWARP_DEVICE float __frsqrt_rn(float a) { return (float)(1 / sqrt((double)a)); }

UNWARP_DEVICE int __float_as_int(float a) { return bits_of_float(a); }
UNWARP_DEVICE unsigned __float_as_uint(float a) { return bits_of_float(a); }
UNWARP_DEVICE float __int_as_float(int a) { return float_of_bits(a); }
UNWARP_DEVICE float __uint_as_float(unsigned a) { return float_of_bits(a); }
UNWARP_DEVICE long long __double_as_longlong(double a) { return bits_of_double(a); }
UNWARP_DEVICE double __longlong_as_double(long long a) { return double_of_bits(a); }
UNWARP_DEVICE int __double2hiint(double a) { return bits_of_double(a) >> 32; }
UNWARP_DEVICE int __double2loint(double a) { return (int)bits_of_double(a); }
UNWARP_DEVICE double __hiloint2double(int high, int low) {
  return double_of_bits(unwarp_joined(low, high));
}

#endif
