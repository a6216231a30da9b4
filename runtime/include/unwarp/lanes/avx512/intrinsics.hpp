// AVX-512's intrinsics, and the halves of its vectors. Casts between vector types keep the bits.
#ifndef UNWARP_LANES_AVX512_INTRINSICS_HPP
#define UNWARP_LANES_AVX512_INTRINSICS_HPP

#include "../vector.hpp"

#if defined(UNWARP_EMULATED_AVX512)
// Whoever defined that has also defined the intrinsics.
#elif defined(__clang__) || defined(_IMMINTRIN_H_INCLUDED)
#include <immintrin.h>
#else
// Only the parts that are used, for the reason given in x86.hpp. GCC 12 warns of its own
// deliberately undefined vectors.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#define _IMMINTRIN_H_INCLUDED
// clang-format off
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <avx512fintrin.h>
#include <avx512vlintrin.h>
#include <avx512bwintrin.h>
#include <avx512dqintrin.h>
#include <avx512vlbwintrin.h>
// clang-format on
#undef _IMMINTRIN_H_INCLUDED
#pragma GCC diagnostic pop
#endif

namespace unwarp::lanes::detail {

template <class V>
UNWARP_LANE_OP __m256i half_of(V x, int half) {
  return half ? _mm512_extracti64x4_epi64(__m512i(x), 1) : _mm512_castsi512_si256(__m512i(x));
}

template <class Half>
UNWARP_LANE_OP __m512i join_halves(Half low, Half high) {
  return _mm512_inserti64x4(_mm512_castsi256_si512(__m256i(low)), __m256i(high), 1);
}

}  // namespace unwarp::lanes::detail

#endif
