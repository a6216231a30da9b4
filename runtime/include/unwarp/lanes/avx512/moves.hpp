// AVX-512's overloads of vector.hpp's loads and stores. A lane that a mask leaves out never faults.
#ifndef UNWARP_LANES_AVX512_MOVES_HPP
#define UNWARP_LANES_AVX512_MOVES_HPP

#include "intrinsics.hpp"

namespace unwarp::lanes::detail {

#define UNWARP_MASKED_MOVES(T, Bits, load, store)                                                \
  UNWARP_LANE_OP Vector<T> load_masked(std::uintptr_t from, std::uint32_t bits, Tag<T>) {        \
    return Vector<T>(load(static_cast<Bits>(bits), reinterpret_cast<const void*>(from)));        \
  }                                                                                              \
  UNWARP_LANE_OP void store_masked(std::uintptr_t to, Vector<T> x, std::uint32_t bits, Tag<T>) { \
    store(reinterpret_cast<void*>(to), static_cast<Bits>(bits), __m512i(x));                     \
  }
UNWARP_MASKED_MOVES(std::int32_t, __mmask16, _mm512_maskz_loadu_epi32, _mm512_mask_storeu_epi32)
UNWARP_MASKED_MOVES(std::uint32_t, __mmask16, _mm512_maskz_loadu_epi32, _mm512_mask_storeu_epi32)
UNWARP_MASKED_MOVES(float, __mmask16, _mm512_maskz_loadu_epi32, _mm512_mask_storeu_epi32)
UNWARP_MASKED_MOVES(std::int64_t, __mmask8, _mm512_maskz_loadu_epi64, _mm512_mask_storeu_epi64)
UNWARP_MASKED_MOVES(std::uint64_t, __mmask8, _mm512_maskz_loadu_epi64, _mm512_mask_storeu_epi64)
UNWARP_MASKED_MOVES(double, __mmask8, _mm512_maskz_loadu_epi64, _mm512_mask_storeu_epi64)
#undef UNWARP_MASKED_MOVES

// `Cells` holds 16 cells of `size` bits.
#define UNWARP_NARROW_MOVES(T, V, size, Cells, load, extend)                                      \
  UNWARP_LANE_OP V load_vector(const char* from, Tag<T>) { return V(extend(read<Cells>(from))); } \
  UNWARP_LANE_OP void store_vector(char* to, V x, Tag<T>) {                                       \
    write(to, _mm512_cvtepi32_epi##size(__m512i(x)));                                             \
  }                                                                                               \
  UNWARP_LANE_OP V load_masked(std::uintptr_t from, std::uint32_t bits, Tag<T>) {                 \
    return V(extend(load(__mmask16(bits), reinterpret_cast<const void*>(from))));                 \
  }                                                                                               \
  UNWARP_LANE_OP void store_masked(std::uintptr_t to, V x, std::uint32_t bits, Tag<T>) {          \
    void* const cells = reinterpret_cast<void*>(to);                                              \
    _mm512_mask_cvtepi32_storeu_epi##size(cells, __mmask16(bits), __m512i(x));                    \
  }
UNWARP_NARROW_MOVES(std::int8_t, I32, 8, __m128i, _mm_maskz_loadu_epi8, _mm512_cvtepi8_epi32)
UNWARP_NARROW_MOVES(std::uint8_t, U32, 8, __m128i, _mm_maskz_loadu_epi8, _mm512_cvtepu8_epi32)
UNWARP_NARROW_MOVES(std::int16_t, I32, 16, __m256i, _mm256_maskz_loadu_epi16, _mm512_cvtepi16_epi32)
UNWARP_NARROW_MOVES(std::uint16_t, U32, 16, __m256i, _mm256_maskz_loadu_epi16,
                    _mm512_cvtepu16_epi32)
#undef UNWARP_NARROW_MOVES

}  // namespace unwarp::lanes::detail

#endif
