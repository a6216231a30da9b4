// The machine instructions that the maths functions need and compilers do not find. Each has a
// form for any other machine or width of vector.
#ifndef UNWARP_LANES_MATH_INSTRUCTIONS_HPP
#define UNWARP_LANES_MATH_INSTRUCTIONS_HPP

#include "../types.hpp"

namespace unwarp::lanes::maths {

using namespace detail;

#if defined(__FMA__) || defined(UNWARP_AVX512_LANES) || defined(__ARM_FEATURE_FMA) || \
    defined(__FP_FAST_FMA)
inline constexpr bool has_fma = true;
#else
inline constexpr bool has_fma = false;
#endif

template <class V>
inline constexpr bool is_single = sizeof(ElementOf<V>) == 4;

// Hides where a value came from, so that a product and a sum are not fused across it.
template <class V>
UNWARP_LANE_OP V rounded(V x) {
#if defined(__x86_64__) && !defined(UNWARP_EMULATED_AVX512)
  __asm__("" : "+v"(x));
#elif defined(__aarch64__)
  __asm__("" : "+w"(x));
#elif defined(__GNUC__)
  __asm__("" : "+m"(x));
#endif
  return x;
}

// These two give `b` for a tie or a NaN.
template <class V>
UNWARP_LANE_OP V lesser(V a, V b) {
#if defined(UNWARP_AVX512_LANES)
  if constexpr (sizeof(V) == 64 && is_single<V>) return _mm512_min_ps(a, b);
  if constexpr (sizeof(V) == 64 && !is_single<V>) return _mm512_min_pd(a, b);
#elif defined(UNWARP_AVX2_LANES)
  if constexpr (sizeof(V) == 32 && is_single<V>) return _mm256_min_ps(a, b);
  if constexpr (sizeof(V) == 32 && !is_single<V>) return _mm256_min_pd(a, b);
#endif
  return a < b ? a : b;
}

template <class V>
UNWARP_LANE_OP V greater(V a, V b) {
#if defined(UNWARP_AVX512_LANES)
  if constexpr (sizeof(V) == 64 && is_single<V>) return _mm512_max_ps(a, b);
  if constexpr (sizeof(V) == 64 && !is_single<V>) return _mm512_max_pd(a, b);
#elif defined(UNWARP_AVX2_LANES)
  if constexpr (sizeof(V) == 32 && is_single<V>) return _mm256_max_ps(a, b);
  if constexpr (sizeof(V) == 32 && !is_single<V>) return _mm256_max_pd(a, b);
#endif
  return a > b ? a : b;
}

// The products of the low halves of unsigned 64-bit lanes.
template <class V>
UNWARP_LANE_OP V multiply_low_halves(V a, V b) {
#if defined(UNWARP_AVX512_LANES)
  if constexpr (sizeof(V) == 64) return V(_mm512_mul_epu32(__m512i(a), __m512i(b)));
#elif defined(UNWARP_AVX2_LANES)
  if constexpr (sizeof(V) == 32) return V(_mm256_mul_epu32(__m256i(a), __m256i(b)));
#elif defined(UNWARP_NEON_LANES)
  if constexpr (sizeof(V) == 16) return vmull_u32(vmovn_u64(a), vmovn_u64(b));
#endif
  return (a & 0xffffffffu) * (b & 0xffffffffu);
}

}  // namespace unwarp::lanes::maths

#endif
