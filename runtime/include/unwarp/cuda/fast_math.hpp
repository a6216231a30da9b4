// The fast approximations. These are as accurate as the full functions, with the fast ones' edges.
#ifndef UNWARP_CUDA_FAST_MATH_HPP
#define UNWARP_CUDA_FAST_MATH_HPP

#include <math.h>

// glibc declares these names without exporting them. `noexcept` matches its declarations.
inline float __expf(float value) noexcept { return expf(value); }
inline float __exp10f(float value) noexcept { return exp10f(value); }
inline float __logf(float value) noexcept { return logf(value); }
inline float __log2f(float value) noexcept { return log2f(value); }
inline float __log10f(float value) noexcept { return log10f(value); }
inline float __sinf(float angle) noexcept { return sinf(angle); }
inline float __cosf(float angle) noexcept { return cosf(angle); }
inline float __tanf(float angle) noexcept { return tanf(angle); }
inline float __tanhf(float value) noexcept { return tanhf(value); }
inline void __sincosf(float angle, float* sine, float* cosine) noexcept {
  sincosf(angle, sine, cosine);
}

// A GPU goes by way of the logarithm, so no power of a negative base is defined.
inline float __powf(float base, float exponent) noexcept {
  return base < 0 ? NAN : powf(base, exponent);
}

// A GPU multiplies by the reciprocal, which is flushed to zero for a divisor above 2^126.
inline float __fdividef(float dividend, float divisor) {
  return fabsf(divisor) > 0x1p126f ? dividend * copysignf(0.0f, divisor) : dividend / divisor;
}

inline float __saturatef(float value) { return value > 0 ? (value < 1 ? value : 1.0f) : 0.0f; }

#endif
