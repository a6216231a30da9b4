// Vectors of 32 16-bit floats. They are worked on as two vectors of floats.
#ifndef UNWARP_XTDK_SIMD_HALVES_H
#define UNWARP_XTDK_SIMD_HALVES_H

#include "unwarp/half.hpp"
#include "xtdk_lanes.h"

// Not every host compiler has 16-bit floats, so the lanes are bits. The front end knows these
// vectors by their char16_t, and refuses operators, which would treat the lanes as integers.
typedef char16_t float16x32_t __attribute__((vector_size(64)));
typedef char16_t bfloat16x32_t __attribute__((vector_size(64)));

namespace unwarp::xpu {

// `first` is 0 for the low half of the lanes, and 16 for the high one.
template <class Element>
float32x16_t widened(float16x32_t bits, int first) {
  float32x16_t values;
  for (int lane = 0; lane < 16; ++lane)
    values[lane] = __builtin_bit_cast(Element, char16_t{bits[first + lane]});
  return values;
}

template <class Element>
float16x32_t narrowed(float32x16_t low, float32x16_t high) {
  float16x32_t bits;
  for (int lane = 0; lane < 32; ++lane)
    bits[lane] =
        __builtin_bit_cast(char16_t, Element(float{lane < 16 ? low[lane] : high[lane - 16]}));
  return bits;
}

// A float has enough bits that rounding twice does no harm.
template <uncounted::Operation operation>
float16x32_t compute_halves(float16x32_t left, float16x32_t right, float16x32_t held, int mask) {
  const auto from = [&](int first) {
    return uncounted::compute<operation, FE_TONEAREST>(widened<Half>(left, first),
                                                       widened<Half>(right, first), float32x16_t{},
                                                       float32x16_t{}, -1);
  };
  float16x32_t result = narrowed<Half>(from(0), from(16));
  for (int lane = 0; lane < 32; ++lane)
    if (!(mask >> lane & 1)) result[lane] = held[lane];
  return result;
}

}  // namespace unwarp::xpu

inline float32x16_t vfp162float_l(float16x32_t bits) {
  return unwarp::xpu::widened<unwarp::Half>(bits, 0);
}
inline float32x16_t vfp162float_h(float16x32_t bits) {
  return unwarp::xpu::widened<unwarp::Half>(bits, 16);
}
inline float32x16_t vbf162float_l(bfloat16x32_t bits) {
  return unwarp::xpu::widened<unwarp::BFloat16>(bits, 0);
}
inline float32x16_t vbf162float_h(bfloat16x32_t bits) {
  return unwarp::xpu::widened<unwarp::BFloat16>(bits, 16);
}
inline float16x32_t vfloat2fp16_lh(float32x16_t low, float32x16_t high) {
  return unwarp::xpu::narrowed<unwarp::Half>(low, high);
}

// clang-format off
#define UNWARP_HALVES(name, operation, ...) \
  UNWARP_XPU_BODY(using namespace unwarp::xpu; unwarp_xpu_require(3, #name); \
                  return compute_halves<uncounted::Operation::operation>(__VA_ARGS__))

#define UNWARP_BINARY(name, operation, V) \
  UNWARP_XPU_CALL V name(V a, V b) UNWARP_HALVES(name, operation, a, b, V{}, -1) \
  UNWARP_XPU_CALL V name##_mz(V a, V b, int mask = -1) \
      UNWARP_HALVES(name, operation, a, b, V{}, mask) \
  UNWARP_XPU_CALL V name##_mh(V a, V b, V held, int mask = -1) \
      UNWARP_HALVES(name, operation, a, b, held, mask)

UNWARP_BINARY(vvadd_float16x32, add, float16x32_t)
UNWARP_BINARY(vvsub_float16x32, sub, float16x32_t)
UNWARP_BINARY(vvmul_float16x32, mul, float16x32_t)
UNWARP_BINARY(vvmin_float16x32, min, float16x32_t)
UNWARP_BINARY(vvmax_float16x32, max, float16x32_t)

UNWARP_XPU_CALL float16x32_t vabs_float16x32(float16x32_t a)
    UNWARP_HALVES(vabs_float16x32, abs, a, a, a, -1)
// clang-format on

#undef UNWARP_BINARY
#undef UNWARP_HALVES

#endif
