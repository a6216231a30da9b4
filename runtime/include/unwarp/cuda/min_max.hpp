// min and max in CUDA's overloads. The parentheses keep function-like macros of those names away.
#ifndef UNWARP_CUDA_MIN_MAX_HPP
#define UNWARP_CUDA_MIN_MAX_HPP

#include <math.h>

#define UNWARP_MIN_MAX(least, greatest, Result, Left, Right) \
  inline Result(least)(Left left, Right right) { \
    const Result first = left, second = right; \
    return second < first ? second : first; \
  } \
  inline Result(greatest)(Left left, Right right) { \
    const Result first = left, second = right; \
    return first < second ? second : first; \
  }

// With mixed signs, both operands count as unsigned.
#define UNWARP_ALL_SIGNS(Signed, Unsigned) \
  UNWARP_MIN_MAX(min, max, Signed, Signed, Signed) \
  UNWARP_MIN_MAX(min, max, Unsigned, Unsigned, Unsigned) \
  UNWARP_MIN_MAX(min, max, Unsigned, Signed, Unsigned) \
  UNWARP_MIN_MAX(min, max, Unsigned, Unsigned, Signed)

UNWARP_ALL_SIGNS(int, unsigned)
UNWARP_ALL_SIGNS(long, unsigned long)
UNWARP_ALL_SIGNS(long long, unsigned long long)
UNWARP_MIN_MAX(umin, umax, unsigned, unsigned, unsigned)
UNWARP_MIN_MAX(llmin, llmax, long long, long long, long long)
UNWARP_MIN_MAX(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)

#undef UNWARP_ALL_SIGNS
#undef UNWARP_MIN_MAX

inline float(min)(float left, float right) { return fminf(left, right); }
inline float(max)(float left, float right) { return fmaxf(left, right); }
inline double(min)(double left, double right) { return fmin(left, right); }
inline double(max)(double left, double right) { return fmax(left, right); }
inline double(min)(float left, double right) { return fmin(double{left}, right); }
inline double(max)(float left, double right) { return fmax(double{left}, right); }
inline double(min)(double left, float right) { return fmin(left, double{right}); }
inline double(max)(double left, float right) { return fmax(left, double{right}); }

#endif
