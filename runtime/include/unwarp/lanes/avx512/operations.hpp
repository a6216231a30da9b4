// AVX-512's overloads of vector.hpp's conditions, integers and floats.
#ifndef UNWARP_LANES_AVX512_OPERATIONS_HPP
#define UNWARP_LANES_AVX512_OPERATIONS_HPP

#include "intrinsics.hpp"

namespace unwarp::lanes::detail {

// Conditions ------------------------------------------------------------------------------------

// GCC counts on a comparison to clear the upper bits of its mask register, even if it then spills
// only the lower ones. The empty asm makes it extend the mask itself.
template <class Bits>
UNWARP_LANE_OP std::uint32_t widened(Bits bits) {
#if !defined(__clang__) && !defined(UNWARP_EMULATED_AVX512)
  __asm__("" : "+k"(bits));
#endif
  return bits;
}

UNWARP_LANE_OP std::uint32_t gather_bits(U32 x) {
  return widened(_mm512_movepi32_mask(__m512i(x)));
}
UNWARP_LANE_OP std::uint32_t gather_bits(U64 x) {
  return widened(_mm512_movepi64_mask(__m512i(x)));
}

// What a comparison of two vectors gives. Combined by intrinsics, it stays in a mask register.
template <class Bits>
struct VectorMask {
  std::conditional_t<sizeof(Bits) == 4, __mmask16, __mmask8> bits;

  UNWARP_LANE_OP operator std::uint32_t() const { return widened(bits); }
};

template <class Bits>
UNWARP_LANE_OP std::uint32_t gather_bits(VectorMask<Bits> mask) {
  return mask;
}

#define UNWARP_CONDITION_LOGIC(Bits, size)                                            \
  UNWARP_LANE_OP VectorMask<Bits> operator&(VectorMask<Bits> a, VectorMask<Bits> b) { \
    return {_kand_mask##size(a.bits, b.bits)};                                        \
  }                                                                                   \
  UNWARP_LANE_OP VectorMask<Bits> operator|(VectorMask<Bits> a, VectorMask<Bits> b) { \
    return {_kor_mask##size(a.bits, b.bits)};                                         \
  }                                                                                   \
  UNWARP_LANE_OP VectorMask<Bits> operator~(VectorMask<Bits> x) {                     \
    return {_knot_mask##size(x.bits)};                                                \
  }
UNWARP_CONDITION_LOGIC(std::uint32_t, 16)
UNWARP_CONDITION_LOGIC(std::uint64_t, 8)
#undef UNWARP_CONDITION_LOGIC

template <class Bits>
UNWARP_LANE_OP VectorMask<Bits> condition_of(std::uint32_t bits, int part) {
  return {static_cast<decltype(VectorMask<Bits>::bits)>(bits >> part * vector_lanes<Bits>)};
}

// A vector whose comparisons give a bit for each lane. With plain vectors, GCC would spread the
// mask register out and gather it again.
template <class V>
struct ComparedToBits {
  V vector;
};

#define UNWARP_COMPARISON(op, for_integers, for_floats)                                \
  template <class V>                                                                   \
  UNWARP_LANE_OP VectorMask<Unsigned<ElementOf<V>>> operator op(ComparedToBits<V> a,   \
                                                                ComparedToBits<V> b) { \
    const __m512i x = __m512i(a.vector), y = __m512i(b.vector);                        \
    if constexpr (std::is_same_v<V, F32>) {                                            \
      return {_mm512_cmp_ps_mask(a.vector, b.vector, for_floats)};                     \
    } else if constexpr (std::is_same_v<V, F64>) {                                     \
      return {_mm512_cmp_pd_mask(a.vector, b.vector, for_floats)};                     \
    } else if constexpr (std::is_same_v<V, I32>) {                                     \
      return {_mm512_cmp_epi32_mask(x, y, for_integers)};                              \
    } else if constexpr (std::is_same_v<V, U32>) {                                     \
      return {_mm512_cmp_epu32_mask(x, y, for_integers)};                              \
    } else if constexpr (std::is_same_v<V, I64>) {                                     \
      return {_mm512_cmp_epi64_mask(x, y, for_integers)};                              \
    } else {                                                                           \
      static_assert(std::is_same_v<V, U64>);                                           \
      return {_mm512_cmp_epu64_mask(x, y, for_integers)};                              \
    }                                                                                  \
  }
UNWARP_COMPARISON(==, _MM_CMPINT_EQ, _CMP_EQ_OQ)
UNWARP_COMPARISON(!=, _MM_CMPINT_NE, _CMP_NEQ_UQ)
UNWARP_COMPARISON(<, _MM_CMPINT_LT, _CMP_LT_OQ)
UNWARP_COMPARISON(<=, _MM_CMPINT_LE, _CMP_LE_OQ)
UNWARP_COMPARISON(>, _MM_CMPINT_NLE, _CMP_GT_OQ)
UNWARP_COMPARISON(>=, _MM_CMPINT_NLT, _CMP_GE_OQ)
#undef UNWARP_COMPARISON

#define UNWARP_BLEND(V, Native, Bits, instruction)                  \
  UNWARP_LANE_OP V blend_by(VectorMask<Bits> condition, V a, V b) { \
    return V(instruction(condition.bits, Native(b), Native(a)));    \
  }                                                                 \
  UNWARP_LANE_OP V blend(std::uint32_t bits, int part, V a, V b) {  \
    return blend_by(condition_of<Bits>(bits, part), a, b);          \
  }
UNWARP_BLEND(I32, __m512i, std::uint32_t, _mm512_mask_blend_epi32)
UNWARP_BLEND(U32, __m512i, std::uint32_t, _mm512_mask_blend_epi32)
UNWARP_BLEND(I64, __m512i, std::uint64_t, _mm512_mask_blend_epi64)
UNWARP_BLEND(U64, __m512i, std::uint64_t, _mm512_mask_blend_epi64)
UNWARP_BLEND(F32, __m512, std::uint32_t, _mm512_mask_blend_ps)
UNWARP_BLEND(F64, __m512d, std::uint64_t, _mm512_mask_blend_pd)
#undef UNWARP_BLEND

// Integers --------------------------------------------------------------------------------------

// These instructions clamp the amount as a GPU does.
#define UNWARP_SHIFT(name, V, Amounts, instruction)      \
  UNWARP_LANE_OP V name(V a, Amounts amounts) {          \
    return V(instruction(__m512i(a), __m512i(amounts))); \
  }
UNWARP_SHIFT(shift_each_left, I32, U32, _mm512_sllv_epi32)
UNWARP_SHIFT(shift_each_left, U32, U32, _mm512_sllv_epi32)
UNWARP_SHIFT(shift_each_left, I64, U64, _mm512_sllv_epi64)
UNWARP_SHIFT(shift_each_left, U64, U64, _mm512_sllv_epi64)
UNWARP_SHIFT(shift_each_right, I32, U32, _mm512_srav_epi32)
UNWARP_SHIFT(shift_each_right, U32, U32, _mm512_srlv_epi32)
UNWARP_SHIFT(shift_each_right, I64, U64, _mm512_srav_epi64)
UNWARP_SHIFT(shift_each_right, U64, U64, _mm512_srlv_epi64)
#undef UNWARP_SHIFT

UNWARP_LANE_OP U32 permute(U32 vector, U32 sources) {
  return U32(_mm512_permutexvar_epi32(__m512i(sources), __m512i(vector)));
}

// Lane i of the result is word sources[i] of the table, modulo 32.
template <class V>
UNWARP_LANE_OP V look_up_words(const V (&table)[2], I32 sources) {
  return V(_mm512_permutex2var_epi32(__m512i(table[0]), __m512i(sources), __m512i(table[1])));
}

// Floats ----------------------------------------------------------------------------------------

UNWARP_LANE_OP F32 square_root(F32 x) { return _mm512_sqrt_ps(x); }
UNWARP_LANE_OP F64 square_root(F64 x) { return _mm512_sqrt_pd(x); }
UNWARP_LANE_OP F32 multiply_add(F32 a, F32 b, F32 c) { return _mm512_fmadd_ps(a, b, c); }
UNWARP_LANE_OP F64 multiply_add(F64 a, F64 b, F64 c) { return _mm512_fmadd_pd(a, b, c); }

#define UNWARP_ROUND(name, mode)                                                               \
  UNWARP_LANE_OP F32 name(F32 x) { return _mm512_roundscale_ps(x, mode | _MM_FROUND_NO_EXC); } \
  UNWARP_LANE_OP F64 name(F64 x) { return _mm512_roundscale_pd(x, mode | _MM_FROUND_NO_EXC); }
UNWARP_ROUND(round_down, _MM_FROUND_TO_NEG_INF)
UNWARP_ROUND(round_up, _MM_FROUND_TO_POS_INF)
UNWARP_ROUND(round_to_zero, _MM_FROUND_TO_ZERO)
UNWARP_ROUND(round_to_even, _MM_FROUND_TO_NEAREST_INT)
#undef UNWARP_ROUND

}  // namespace unwarp::lanes::detail

#endif
