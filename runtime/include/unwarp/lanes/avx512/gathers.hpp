// AVX-512's gathers, 16 lanes at a time. They touch only the active lanes. Its scatters go unused,
// since on AMD's processors they are far slower than scalar stores.
#ifndef UNWARP_LANES_AVX512_GATHERS_HPP
#define UNWARP_LANES_AVX512_GATHERS_HPP

#include "../address.hpp"

namespace unwarp::lanes::detail {

#if defined(UNWARP_AVX512_LANES)

template <class C>
inline constexpr bool has_gather = sizeof(C) >= 4;

// The lanes from `start` as the instructions take them: with signed indices and a small stride.
template <class C, long Stride, class I, int W>
UNWARP_LANE_OP auto group_address(const Address<C, Stride, BasicLanes<I, W>>& address, int start) {
  const auto index = from_parts<BasicLanes<I, 16>>([&](int part) UNWARP_INLINED {
    return address.index.parts[start / vector_lanes<Stored<I>> + part];
  });
  if constexpr (Stride != 1 && Stride != 2 && Stride != 4 && Stride != 8) {
    return strided<1>(address.base, cast<std::int64_t>(index) * std::int64_t{Stride});
  } else if constexpr (sizeof(I) == 4 && std::is_unsigned_v<I>) {
    constexpr I bias = 0x80000000;
    const std::uintptr_t middle =
        cast<std::uintptr_t>(address.base) + std::uintptr_t{bias} * Stride;
    return strided<Stride>(cast<C*>(middle), relabel<std::int32_t>(index ^ bias));
  } else {
    return strided<Stride>(address.base, relabel<std::make_signed_t<I>>(index));
  }
}

// Vector `part` of a group's cells.
template <class C, long Scale, class I>
UNWARP_LANE_OP __m512i gather_part(const Address<C, Scale, BasicLanes<I, 16>>& at, int part,
                                   std::uint32_t active) {
  const auto& index = at.index.parts;
  [[maybe_unused]] const auto bits = [&](int half)
                                         UNWARP_INLINED { return __mmask8(active >> 8 * half); };
  if constexpr (sizeof(C) == 4 && sizeof(I) == 4) {
    return _mm512_mask_i32gather_epi32(__m512i{}, active, __m512i(index[0]), at.base, Scale);
  } else if constexpr (sizeof(C) == 4) {
    return join_halves(
        _mm512_mask_i64gather_epi32(__m256i{}, bits(0), __m512i(index[0]), at.base, Scale),
        _mm512_mask_i64gather_epi32(__m256i{}, bits(1), __m512i(index[1]), at.base, Scale));
  } else if constexpr (sizeof(I) == 4) {
    return _mm512_mask_i32gather_epi64(__m512i{}, bits(part), half_of(index[0], part), at.base,
                                       Scale);
  } else {
    return _mm512_mask_i64gather_epi64(__m512i{}, bits(part), __m512i(index[part]), at.base, Scale);
  }
}

// Bit 0 of `active` is that of lane `start`.
template <class C, class X, int W>
UNWARP_LANE_OP void gather_group(BasicLanes<C, W>& result, const X& address, int start,
                                 std::uint32_t active) {
  const auto at = group_address(address, start);
  repeat<BasicLanes<C, 16>::part_count>([&](int part) UNWARP_INLINED {
    result.parts[start / vector_lanes<C> + part] = Vector<C>(gather_part(at, part, active));
  });
}

#else

template <class C>
inline constexpr bool has_gather = false;

template <class L, class X>
void gather_group(L& result, const X& address, int start, std::uint32_t active);

#endif

}  // namespace unwarp::lanes::detail

#endif
