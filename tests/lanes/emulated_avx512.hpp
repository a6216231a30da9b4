// Runs the AVX-512 back end on any machine: compile with `-include` this file. SIMDe supplies the
// intrinsics that its version 0.7.4 has. The rest are below, after Intel's manual.
#ifndef UNWARP_TESTS_LANES_EMULATED_AVX512_HPP
#define UNWARP_TESTS_LANES_EMULATED_AVX512_HPP

#define UNWARP_EMULATED_AVX512
#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_NATIVE
#define SIMDE_NO_INLINE  // Compiles far faster.

#include <simde/x86/avx512/blend.h>
#include <simde/x86/avx512/cast.h>
#include <simde/x86/avx512/cmp.h>
#include <simde/x86/avx512/extract.h>
#include <simde/x86/avx512/insert.h>
#include <simde/x86/avx512/max.h>
#include <simde/x86/avx512/min.h>
#include <simde/x86/avx512/mov_mask.h>
#include <simde/x86/avx512/mul.h>
#include <simde/x86/avx512/permutex2var.h>
#include <simde/x86/avx512/permutexvar.h>
#include <simde/x86/avx512/roundscale.h>
#include <simde/x86/avx512/sllv.h>
#include <simde/x86/avx512/sqrt.h>
#include <simde/x86/avx512/srlv.h>
#include <simde/x86/avx512/unpackhi.h>
#include <simde/x86/avx512/unpacklo.h>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#define _MM_FROUND_NO_EXC SIMDE_MM_FROUND_NO_EXC

using __mmask8 = std::uint8_t;
using __mmask16 = std::uint16_t;
enum {
  _MM_CMPINT_EQ,
  _MM_CMPINT_LT,
  _MM_CMPINT_LE,
  _MM_CMPINT_NE = 4,
  _MM_CMPINT_NLT,
  _MM_CMPINT_NLE
};

namespace emulated {

template <class T>
T read(const void* cells, int lane = 0) {
  T value;
  std::memcpy(&value, static_cast<const char*>(cells) + lane * sizeof(T), sizeof value);
  return value;
}

template <class T>
void write(void* cells, int lane, T value) {
  std::memcpy(static_cast<char*>(cells) + lane * sizeof(T), &value, sizeof value);
}

// The vector of T whose lane i is make(i).
template <class V, class T, class Make>
V vector_of(Make make) {
  V result;
  for (unsigned lane = 0; lane < sizeof(V) / sizeof(T); ++lane) write<T>(&result, lane, make(lane));
  return result;
}

template <class T>
std::conditional_t<sizeof(T) == 4, __mmask16, __mmask8> compare(__m512i a, __m512i b,
                                                                int predicate) {
  unsigned bits = 0;
  for (unsigned lane = 0; lane < 64 / sizeof(T); ++lane) {
    const T x = read<T>(&a, lane), y = read<T>(&b, lane);
    const bool holds[] = {x == y, x<y, x <= y, false, x != y, x >= y, x> y};
    bits |= holds[predicate] << lane;
  }
  return bits;
}

template <class T>
__m512i shift_right(__m512i x, __m512i amounts) {
  return vector_of<__m512i, T>([&](int lane) {
    const auto amount = read<std::make_unsigned_t<T>>(&amounts, lane);
    return read<T>(&x, lane) >> (amount < 8 * sizeof(T) ? amount : 8 * sizeof(T) - 1);
  });
}

template <class T, class V>
V multiply_add(V a, V b, V c) {
  return vector_of<V, T>([&](int lane) { return std::fma(a[lane], b[lane], c[lane]); });
}

template <class Result, class To, class From, class V>
Result convert(V x) {
  return vector_of<Result, To>([&](int lane) -> To {
    const From value = read<From>(&x, lane);
    if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
      using Limits = std::numeric_limits<To>;
      const From whole = std::trunc(value);
      if (!(whole >= From(Limits::min()) && whole < std::ldexp(From(1), Limits::digits)))
        return Limits::is_signed ? Limits::min() : Limits::max();
    }
    return static_cast<To>(value);
  });
}

template <class V, class T>
V load(unsigned mask, const void* from) {
  return vector_of<V, T>([&](int lane) { return mask >> lane & 1 ? read<T>(from, lane) : T{}; });
}

template <class Cell, class T = Cell>
void store(void* to, unsigned mask, __m512i x) {
  for (unsigned lane = 0; lane < 64 / sizeof(T); ++lane) {
    if (mask >> lane & 1) write(to, lane, static_cast<Cell>(read<T>(&x, lane)));
  }
}

template <class I, class Indices>
void* address(const void* base, Indices indices, int lane, int scale) {
  const auto index = static_cast<std::uintptr_t>(read<I>(&indices, lane));
  return reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(base) + index * scale);
}

template <class I, class T, class V, class Indices>
V gather(V idle, unsigned mask, Indices indices, const void* base, int scale) {
  return vector_of<V, T>([&](int lane) {
    return mask >> lane & 1 ? read<T>(address<I>(base, indices, lane, scale))
                            : read<T>(&idle, lane);
  });
}

inline __m512i compress(__m512i rest, unsigned mask, __m512i x) {
  for (int lane = 0, next = 0; lane < 16; ++lane) {
    if (mask >> lane & 1) write(&rest, next++, read<std::int32_t>(&x, lane));
  }
  return rest;
}

inline __m512i expand(__m512i idle, unsigned mask, __m512i x) {
  for (int lane = 0, next = 0; lane < 16; ++lane) {
    if (mask >> lane & 1) write(&idle, lane, read<std::int32_t>(&x, next++));
  }
  return idle;
}

inline int reduce_or(unsigned mask, __m512i x) {
  int all = 0;
  for (int lane = 0; lane < 16; ++lane) all |= mask >> lane & 1 ? read<std::int32_t>(&x, lane) : 0;
  return all;
}

}  // namespace emulated

#define _mm512_cmp_epi32_mask emulated::compare<int32_t>
#define _mm512_cmp_epu32_mask emulated::compare<uint32_t>
#define _mm512_cmp_epi64_mask emulated::compare<int64_t>
#define _mm512_cmp_epu64_mask emulated::compare<uint64_t>
#define _mm512_srav_epi32 emulated::shift_right<int32_t>
#define _mm512_srav_epi64 emulated::shift_right<int64_t>
#define _mm512_fmadd_ps emulated::multiply_add<float>
#define _mm512_fmadd_pd emulated::multiply_add<double>
#define _mm512_cvtepi8_epi32 emulated::convert<__m512i, int32_t, int8_t>
#define _mm512_cvtepu8_epi32 emulated::convert<__m512i, int32_t, uint8_t>
#define _mm512_cvtepi16_epi32 emulated::convert<__m512i, int32_t, int16_t>
#define _mm512_cvtepu16_epi32 emulated::convert<__m512i, int32_t, uint16_t>
#define _mm512_cvtepi32_epi8 emulated::convert<__m128i, int8_t, int32_t>
#define _mm512_cvtepi32_epi16 emulated::convert<__m256i, int16_t, int32_t>
#define _mm512_cvtepi32_epi64 emulated::convert<__m512i, int64_t, int32_t>
#define _mm512_cvtepu32_epi64 emulated::convert<__m512i, int64_t, uint32_t>
#define _mm512_cvtepi32_pd emulated::convert<__m512d, double, int32_t>
#define _mm512_cvtepu32_pd emulated::convert<__m512d, double, uint32_t>
#define _mm512_cvtepi64_ps emulated::convert<__m256, float, int64_t>
#define _mm512_cvtepu64_ps emulated::convert<__m256, float, uint64_t>
#define _mm512_cvtps_pd emulated::convert<__m512d, double, float>
#define _mm512_cvtpd_ps emulated::convert<__m256, float, double>
#define _mm512_cvttps_epi32 emulated::convert<__m512i, int32_t, float>
#define _mm512_cvttps_epu32 emulated::convert<__m512i, uint32_t, float>
#define _mm512_cvttpd_epi32 emulated::convert<__m256i, int32_t, double>
#define _mm512_cvttpd_epu32 emulated::convert<__m256i, uint32_t, double>
#define _mm512_cvttpd_epi64 emulated::convert<__m512i, int64_t, double>
#define _mm512_cvttpd_epu64 emulated::convert<__m512i, uint64_t, double>
#define _mm_maskz_loadu_epi8 emulated::load<__m128i, int8_t>
#define _mm256_maskz_loadu_epi16 emulated::load<__m256i, int16_t>
#define _mm512_maskz_loadu_epi32 emulated::load<__m512i, int32_t>
#define _mm512_maskz_loadu_epi64 emulated::load<__m512i, int64_t>
#define _mm512_mask_cvtepi32_storeu_epi8 emulated::store<int8_t, int32_t>
#define _mm512_mask_cvtepi32_storeu_epi16 emulated::store<int16_t, int32_t>
#define _mm512_mask_storeu_epi32 emulated::store<int32_t>
#define _mm512_mask_storeu_epi64 emulated::store<int64_t>
#define _mm512_mask_i32gather_epi32 emulated::gather<int32_t, int32_t>
#define _mm512_mask_i32gather_epi64 emulated::gather<int32_t, int64_t>
#define _mm512_mask_i64gather_epi32 emulated::gather<int64_t, int32_t>
#define _mm512_mask_i64gather_epi64 emulated::gather<int64_t, int64_t>
#define _mm512_mask_compress_epi32 emulated::compress
#define _mm512_mask_expand_epi32 emulated::expand
#define _mm512_mask_reduce_or_epi32 emulated::reduce_or
#define _kand_mask8(a, b) __mmask8((a) & (b))
#define _kand_mask16(a, b) __mmask16((a) & (b))
#define _kor_mask8(a, b) __mmask8((a) | (b))
#define _kor_mask16(a, b) __mmask16((a) | (b))
#define _knot_mask8(x) __mmask8(~(x))
#define _knot_mask16(x) __mmask16(~(x))

#endif
