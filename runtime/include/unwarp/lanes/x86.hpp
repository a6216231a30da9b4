// Overloads of vector.hpp's templates, where AVX2 or SSE2 has an instruction that compilers do not
// find. Casts between vector types keep the bits.
#ifndef UNWARP_LANES_X86_HPP
#define UNWARP_LANES_X86_HPP

#include "vector.hpp"

#if defined(UNWARP_AVX2_LANES)

// GCC parses all of <immintrin.h> more slowly than it compiles most kernels. Its parts refuse to be
// included unless that header seems to be the includer.
#if !defined(__clang__) && !defined(_IMMINTRIN_H_INCLUDED)
#define _IMMINTRIN_H_INCLUDED
// clang-format off
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>
// clang-format on
#undef _IMMINTRIN_H_INCLUDED
#else
#include <immintrin.h>
#endif

namespace unwarp::lanes::detail {

UNWARP_LANE_OP std::uint32_t gather_bits(U32 x) { return _mm256_movemask_ps(__m256(x)); }
UNWARP_LANE_OP std::uint32_t gather_bits(U64 x) { return _mm256_movemask_pd(__m256d(x)); }

// These instructions clamp the amount as a GPU does.
#define UNWARP_SHIFT(name, V, Amounts, instruction)      \
  UNWARP_LANE_OP V name(V a, Amounts amounts) {          \
    return V(instruction(__m256i(a), __m256i(amounts))); \
  }
UNWARP_SHIFT(shift_each_left, I32, U32, _mm256_sllv_epi32)
UNWARP_SHIFT(shift_each_left, U32, U32, _mm256_sllv_epi32)
UNWARP_SHIFT(shift_each_left, I64, U64, _mm256_sllv_epi64)
UNWARP_SHIFT(shift_each_left, U64, U64, _mm256_sllv_epi64)
UNWARP_SHIFT(shift_each_right, I32, U32, _mm256_srav_epi32)
UNWARP_SHIFT(shift_each_right, U32, U32, _mm256_srlv_epi32)
UNWARP_SHIFT(shift_each_right, U64, U64, _mm256_srlv_epi64)
#undef UNWARP_SHIFT

UNWARP_LANE_OP U32 permute(U32 vector, U32 sources) {
  return U32(_mm256_permutevar8x32_epi32(__m256i(vector), __m256i(sources)));
}

// Conversions -----------------------------------------------------------------------------------

UNWARP_LANE_OP I32 convert(F32 x, Tag<std::int32_t>) {
  // The instruction gives INT_MIN for all that does not fit, and its complement is INT_MAX. The
  // empty asm stops GCC from folding constants with another rule.
  __asm__("" : "+x"(x));
  return (I32(_mm256_cvttps_epi32(x)) ^ (x >= 0x1p31f)) & (x == x);
}

UNWARP_LANE_OP U32 convert(F32 x, Tag<std::uint32_t>) {
  x = _mm256_max_ps(x, F32{});  // NaN too
  __asm__("" : "+x"(x));
  const I32 low = I32(_mm256_cvttps_epi32(x)), high = I32(_mm256_cvttps_epi32(x - 0x1p31f));
  return U32(low | (high & low >> 31) | (x >= 0x1p32f));
}

template <class V>
UNWARP_LANE_OP __m128i half_of(V x, int half) {
  return half ? _mm256_extracti128_si256(__m256i(x), 1) : _mm256_castsi256_si128(__m256i(x));
}

UNWARP_LANE_OP I64 convert_half(I32 x, int half, Tag<std::int64_t>) {
  return I64(_mm256_cvtepi32_epi64(half_of(x, half)));
}

UNWARP_LANE_OP U64 convert_half(U32 x, int half, Tag<std::uint64_t>) {
  return U64(_mm256_cvtepu32_epi64(half_of(x, half)));
}

UNWARP_LANE_OP F64 convert_half(I32 x, int half, Tag<double>) {
  return _mm256_cvtepi32_pd(half_of(x, half));
}

UNWARP_LANE_OP F64 convert_half(U32 x, int half, Tag<double>) {
  return convert_half(I32(x ^ 0x80000000u), half, Tag<double>{}) + 0x1p31;
}

UNWARP_LANE_OP F64 convert_half(F32 x, int half, Tag<double>) {
  return _mm256_cvtps_pd(__m128(half_of(x, half)));
}

UNWARP_LANE_OP U32 convert_pair(U64 low, U64 high, Tag<std::uint32_t>) {
  const __m256 even_words = _mm256_shuffle_ps(__m256(low), __m256(high), 0x88);
  return U32(_mm256_permute4x64_epi64(__m256i(even_words), 0xd8));
}

UNWARP_LANE_OP F32 convert_pair(F64 low, F64 high, Tag<float>) {
  return _mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low));
}

UNWARP_LANE_OP I32 convert_pair(F64 low, F64 high, Tag<std::int32_t>) {
  const auto clamped = [](F64 x) UNWARP_INLINED {
    x = x > -0x1p31 ? x : splat(-0x1p31);  // NaN too
    return _mm256_cvttpd_epi32(x < 0x1p31 - 1 ? x : splat(0x1p31 - 1));
  };
  return I32(_mm256_set_m128i(clamped(high), clamped(low)));
}

UNWARP_LANE_OP U32 convert_pair(F64 low, F64 high, Tag<std::uint32_t>) {
  const auto biased = [](F64 x) UNWARP_INLINED {
    return x == x ? F64(_mm256_floor_pd(x)) - 0x1p31 : F64{};
  };
  return U32(convert_pair(biased(low), biased(high), Tag<std::int32_t>{})) ^ 0x80000000u;
}

// Memory ----------------------------------------------------------------------------------------

UNWARP_LANE_OP I32 load_vector(const char* from, Tag<std::int8_t>) {
  return I32(_mm256_cvtepi8_epi32(_mm_set_epi64x(0, read<long long>(from))));
}

UNWARP_LANE_OP U32 load_vector(const char* from, Tag<std::uint8_t>) {
  return U32(_mm256_cvtepu8_epi32(_mm_set_epi64x(0, read<long long>(from))));
}

UNWARP_LANE_OP I32 load_vector(const char* from, Tag<std::int16_t>) {
  return I32(_mm256_cvtepi16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from))));
}

UNWARP_LANE_OP U32 load_vector(const char* from, Tag<std::uint16_t>) {
  return U32(_mm256_cvtepu16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from))));
}

// Lanes hold values in their type's range, so the saturating packs lose nothing.
UNWARP_LANE_OP __m128i pack(I32 x) { return _mm_packs_epi32(half_of(x, 0), half_of(x, 1)); }
UNWARP_LANE_OP __m128i pack(U32 x) { return _mm_packus_epi32(half_of(x, 0), half_of(x, 1)); }

UNWARP_LANE_OP void store_vector(char* to, I32 x, Tag<std::int8_t>) {
  write(to, _mm_packs_epi16(pack(x), pack(x))[0]);
}

UNWARP_LANE_OP void store_vector(char* to, U32 x, Tag<std::uint8_t>) {
  write(to, _mm_packus_epi16(pack(x), pack(x))[0]);
}

UNWARP_LANE_OP void store_vector(char* to, I32 x, Tag<std::int16_t>) { write(to, pack(x)); }
UNWARP_LANE_OP void store_vector(char* to, U32 x, Tag<std::uint16_t>) { write(to, pack(x)); }

#define UNWARP_MASKED_MOVES(T)                                                                   \
  UNWARP_LANE_OP Vector<T> load_masked(std::uintptr_t from, std::uint32_t bits, Tag<T>) {        \
    const __m256i mask = __m256i(spread_bits<T>(bits, 0));                                       \
    return Vector<T>(_mm256_maskload_ps(reinterpret_cast<const float*>(from), mask));            \
  }                                                                                              \
  UNWARP_LANE_OP void store_masked(std::uintptr_t to, Vector<T> x, std::uint32_t bits, Tag<T>) { \
    const __m256i mask = __m256i(spread_bits<T>(bits, 0));                                       \
    _mm256_maskstore_ps(reinterpret_cast<float*>(to), mask, __m256(x));                          \
  }
UNWARP_MASKED_MOVES(std::int32_t)
UNWARP_MASKED_MOVES(std::uint32_t)
UNWARP_MASKED_MOVES(std::int64_t)
UNWARP_MASKED_MOVES(std::uint64_t)
UNWARP_MASKED_MOVES(float)
UNWARP_MASKED_MOVES(double)
#undef UNWARP_MASKED_MOVES

// Floats ----------------------------------------------------------------------------------------

UNWARP_LANE_OP F32 square_root(F32 x) { return _mm256_sqrt_ps(x); }
UNWARP_LANE_OP F64 square_root(F64 x) { return _mm256_sqrt_pd(x); }
UNWARP_LANE_OP F32 multiply_add(F32 a, F32 b, F32 c) { return _mm256_fmadd_ps(a, b, c); }
UNWARP_LANE_OP F64 multiply_add(F64 a, F64 b, F64 c) { return _mm256_fmadd_pd(a, b, c); }

#define UNWARP_ROUND(name, mode)                                                          \
  UNWARP_LANE_OP F32 name(F32 x) { return _mm256_round_ps(x, mode | _MM_FROUND_NO_EXC); } \
  UNWARP_LANE_OP F64 name(F64 x) { return _mm256_round_pd(x, mode | _MM_FROUND_NO_EXC); }
UNWARP_ROUND(round_down, _MM_FROUND_TO_NEG_INF)
UNWARP_ROUND(round_up, _MM_FROUND_TO_POS_INF)
UNWARP_ROUND(round_to_zero, _MM_FROUND_TO_ZERO)
UNWARP_ROUND(round_to_even, _MM_FROUND_TO_NEAREST_INT)
#undef UNWARP_ROUND

}  // namespace unwarp::lanes::detail

#elif defined(__SSE2__) && !defined(UNWARP_PLAIN_LANES)
#include <emmintrin.h>

namespace unwarp::lanes::detail {

UNWARP_LANE_OP std::uint32_t gather_bits(Vector<std::uint32_t> x) {
  return _mm_movemask_ps(__m128(x));
}

UNWARP_LANE_OP std::uint32_t gather_bits(Vector<std::uint64_t> x) {
  return _mm_movemask_pd(__m128d(x));
}

UNWARP_LANE_OP Vector<float> square_root(Vector<float> x) { return _mm_sqrt_ps(x); }
UNWARP_LANE_OP Vector<double> square_root(Vector<double> x) { return _mm_sqrt_pd(x); }

}  // namespace unwarp::lanes::detail

#endif
#endif
