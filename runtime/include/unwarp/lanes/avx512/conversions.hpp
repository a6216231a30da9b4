// AVX-512's overloads of vector.hpp's conversions. Compilers find those from integers to floats of
// the same size.
#ifndef UNWARP_LANES_AVX512_CONVERSIONS_HPP
#define UNWARP_LANES_AVX512_CONVERSIONS_HPP

#include "intrinsics.hpp"

namespace unwarp::lanes::detail {

// For all that does not fit, NaN too, a signed conversion gives the lowest integer and an unsigned
// one the highest. This changes the operands for which a GPU gives something else, except those
// that are too high for a signed To.
template <class To, class V>
UNWARP_LANE_OP V ready_to_truncate(V x) {
  using From = ElementOf<V>;
  constexpr auto for_nan = static_cast<From>(Saturation<To, From>::for_nan);
  if constexpr (for_nan >= 0) x = x == x ? x : splat(for_nan);
  if constexpr (std::is_unsigned_v<To>) x = x > 0 ? x : V{};
#if !defined(UNWARP_EMULATED_AVX512)
  __asm__("" : "+v"(x));  // GCC folds constants by another rule.
#endif
  return x;
}

UNWARP_LANE_OP I32 convert(F32 x, Tag<std::int32_t>) {
  const I32 whole = I32(_mm512_cvttps_epi32(ready_to_truncate<std::int32_t>(x)));
  return x >= 0x1p31f ? splat(Saturation<std::int32_t, float>::highest) : whole;
}

UNWARP_LANE_OP U32 convert(F32 x, Tag<std::uint32_t>) {
  return U32(_mm512_cvttps_epu32(ready_to_truncate<std::uint32_t>(x)));
}

UNWARP_LANE_OP I64 convert(F64 x, Tag<std::int64_t>) {
  const I64 whole = I64(_mm512_cvttpd_epi64(ready_to_truncate<std::int64_t>(x)));
  return x >= 0x1p63 ? splat(Saturation<std::int64_t, double>::highest) : whole;
}

UNWARP_LANE_OP U64 convert(F64 x, Tag<std::uint64_t>) {
  return U64(_mm512_cvttpd_epu64(ready_to_truncate<std::uint64_t>(x)));
}

#define UNWARP_WIDENING(V, To, Half, instruction)                  \
  UNWARP_LANE_OP Vector<To> convert_half(V x, int half, Tag<To>) { \
    return Vector<To>(instruction(Half(half_of(x, half))));        \
  }
UNWARP_WIDENING(I32, std::int64_t, __m256i, _mm512_cvtepi32_epi64)
UNWARP_WIDENING(U32, std::uint64_t, __m256i, _mm512_cvtepu32_epi64)
UNWARP_WIDENING(I32, double, __m256i, _mm512_cvtepi32_pd)
UNWARP_WIDENING(U32, double, __m256i, _mm512_cvtepu32_pd)
UNWARP_WIDENING(F32, double, __m256, _mm512_cvtps_pd)
#undef UNWARP_WIDENING

// To 64-bit integers.
template <class To>
UNWARP_LANE_OP Vector<To> convert_half(F32 x, int half, Tag<To> to) {
  return convert(convert_half(x, half, Tag<double>{}), to);
}

UNWARP_LANE_OP U32 convert_pair(U64 low, U64 high, Tag<std::uint32_t>) {
  const U32 even_words = lane_numbers<std::uint32_t>(0) * 2;
  return U32(_mm512_permutex2var_epi32(__m512i(low), __m512i(even_words), __m512i(high)));
}

#define UNWARP_NARROWING(V, To, instruction, operand)                              \
  UNWARP_LANE_OP Vector<To> convert_pair(V low, V high, Tag<To>) {                 \
    const auto narrowed = [](V x) UNWARP_INLINED { return instruction(operand); }; \
    return Vector<To>(join_halves(narrowed(low), narrowed(high)));                 \
  }
UNWARP_NARROWING(F64, float, _mm512_cvtpd_ps, x)
UNWARP_NARROWING(I64, float, _mm512_cvtepi64_ps, __m512i(x))
UNWARP_NARROWING(U64, float, _mm512_cvtepu64_ps, __m512i(x))
UNWARP_NARROWING(F64, std::uint32_t, _mm512_cvttpd_epu32, ready_to_truncate<std::uint32_t>(x))
UNWARP_NARROWING(F64, std::int32_t, _mm512_cvttpd_epi32,
                 ready_to_truncate<std::int32_t>(x >= 0x1p31 ? splat(0x1p31 - 1) : x))
#undef UNWARP_NARROWING

}  // namespace unwarp::lanes::detail

#endif
