// Scalar maths and integer rounding. exp, log, sqrt and their like are the host's.
#ifndef UNWARP_XTDK_MATH_H
#define UNWARP_XTDK_MATH_H

#include <math.h>

#include "unwarp/cuda/min_max.hpp"
#include "xtdk.h"

// To the nearest integer, saturating. NaN gives 0.
inline int float2fix(float value) {
  if (value != value) return 0;
  if (value >= 0x1p31f) return INT32_MAX;
  return value <= -0x1p31f ? INT32_MIN : static_cast<int>(rintf(value));
}

inline float fix2float(int value) { return static_cast<float>(value); }
inline float fast_erf(float value) { return erff(value); }
inline float rsqrt(float value) { return 1 / sqrtf(value); }

// <sys/param.h> has a macro of this name.
#undef roundup

template <class Count, class Step>
constexpr auto roundup_div(Count count, Step step) {
  return (count + step - 1) / step;
}

template <class Count, class Step>
constexpr auto rounddown_div(Count count, Step step) {
  return count / step;
}

template <class Count, class Step>
constexpr auto roundup(Count count, Step step) {
  return roundup_div(count, step) * step;
}

template <class Count, class Step>
constexpr auto rounddown(Count count, Step step) {
  return count / step * step;
}

#define UNWARP_FIXED_FORM(name, result) \
  template <class Count>                \
  constexpr auto name(Count count) {    \
    return result;                      \
  }

#define UNWARP_FIXED_FORMS(step, bits)                               \
  UNWARP_FIXED_FORM(roundup##step, (count + (step - 1)) & -step)     \
  UNWARP_FIXED_FORM(rounddown##step, (count & -step))                \
  UNWARP_FIXED_FORM(roundup_div##step, (count + (step - 1)) >> bits) \
  UNWARP_FIXED_FORM(rounddown_div##step, count >> bits)              \
  UNWARP_FIXED_FORM(div##step, count >> bits)                        \
  UNWARP_FIXED_FORM(mod##step, (count & (step - 1)))

UNWARP_FIXED_FORMS(2, 1)
UNWARP_FIXED_FORMS(4, 2)
UNWARP_FIXED_FORMS(8, 3)
UNWARP_FIXED_FORMS(16, 4)
UNWARP_FIXED_FORMS(32, 5)
UNWARP_FIXED_FORMS(64, 6)
UNWARP_FIXED_FORMS(128, 7)
UNWARP_FIXED_FORMS(256, 8)
UNWARP_FIXED_FORMS(512, 9)
UNWARP_FIXED_FORMS(1024, 10)

#undef UNWARP_FIXED_FORMS
#undef UNWARP_FIXED_FORM

#endif
