// Accesses whose 16 lanes all fall within two cache lines, as those of clamped indices, butterflies
// and sorting networks do. A permutation of whole lines then replaces a gather or a scatter.
#ifndef UNWARP_LANES_AVX512_WINDOWS_HPP
#define UNWARP_LANES_AVX512_WINDOWS_HPP

#include "../address.hpp"

namespace unwarp::lanes::detail {

#if defined(UNWARP_AVX512_LANES)

template <class C, long Stride, class I>
inline constexpr bool has_window =
    may_read_past_objects && sizeof(C) == 4 && Stride == 4 && sizeof(I) == 4;

// The cache line of a group's first active lane, and the next.
struct Window {
  static constexpr unsigned line_cells = 16, line_bytes = 64;

  std::uintptr_t start;
  U32 cells;  // Each lane's, counted from the start.
  bool holds_all;

  UNWARP_LANE_OP std::uint32_t lanes_below(unsigned cell) const {
    return ComparedToBits<U32>{cells} < ComparedToBits<U32>{splat(cell)};
  }
};

// In these three, bit 0 of `active` is that of lane `start`.
template <class C, class I, int W>
UNWARP_LANE_OP Window window_of(const Address<C, 4, BasicLanes<I, W>>& address, int start,
                                std::uint32_t active) {
  const int lane = start + lowest_bit(active);
  const unsigned skipped = address.number(lane) % Window::line_bytes / sizeof(C);
  const std::int64_t lowest = std::int64_t{address.index[lane]} - skipped;
  const U32 index = U32(address.index.parts[start / Window::line_cells]);
  Window window{address.number(lane) - skipped * sizeof(C),
                index - static_cast<std::uint32_t>(lowest), false};
  // The window may reach beyond what an I can index. A lane that seems to be there has wrapped.
  const auto cells_before = [&](std::int64_t bound) UNWARP_INLINED {
    const std::int64_t count = bound - lowest, all = 2 * Window::line_cells;
    return static_cast<unsigned>(count < 0 ? 0 : count < all ? count : all);
  };
  using Limits = std::numeric_limits<I>;
  const std::uint32_t within = window.lanes_below(cells_before(std::int64_t{Limits::max()} + 1)) &
                               ~window.lanes_below(cells_before(Limits::min()));
  window.holds_all = (active & ~within) == 0;
  return window;
}

// These two say whether the lanes lay close enough.
template <class C, class I, int W>
UNWARP_LANE_OP bool load_window(BasicLanes<C, W>& result,
                                const Address<C, 4, BasicLanes<I, W>>& address, int start,
                                std::uint32_t active) {
  if (active == 0) return false;
  const Window window = window_of(address, start, active);
  if (!window.holds_all) return false;
  // The second line may not exist, unless a lane reads it.
  const bool needs_second = (active & ~window.lanes_below(Window::line_cells)) != 0;
  const U32 lines[] = {
      read<U32>(cast<const char*>(window.start)),
      read<U32>(cast<const char*>(window.start + needs_second * Window::line_bytes))};
  const U32 found = look_up_words(lines, I32(window.cells));
  result.parts[start / Window::line_cells] = Vector<C>(blend(active, 0, found, U32{}));
  return true;
}

// The lanes also have to be in the order of their addresses, with no two the same.
template <class C, class I, int W>
UNWARP_LANE_OP bool store_window(const BasicLanes<C, W>& value,
                                 const Address<C, 4, BasicLanes<I, W>>& address, int start,
                                 std::uint32_t active) {
  if (active == 0) return true;
  const Window window = window_of(address, start, active);
  if (!window.holds_all) return false;
  const auto packed = [](std::uint32_t lanes, auto x) UNWARP_INLINED {
    return _mm512_mask_compress_epi32(__m512i(x), __mmask16(lanes), __m512i(x));
  };
  const U32 cells = U32(packed(active, window.cells));
  const U32 next = permute(cells, lane_numbers<std::uint32_t>(0) + 1);
  const std::uint32_t rising = ComparedToBits<U32>{cells} < ComparedToBits<U32>{next};
  if (~rising & low_bits(count_bits(active) - 1)) return false;

  const U32 own_bits = shift_each_left(splat(1u), window.cells);
  const std::uint32_t written = _mm512_mask_reduce_or_epi32(__mmask16(active), __m512i(own_bits));
  const std::uint32_t in_first = window.lanes_below(Window::line_cells);
  repeat<2>([&](int line) UNWARP_INLINED {
    const __m512i values =
        packed(active & (line ? ~in_first : in_first), value.parts[start / Window::line_cells]);
    const auto bits = __mmask16(written >> line * Window::line_cells);
    store_masked(window.start + line * Window::line_bytes,
                 U32(_mm512_mask_expand_epi32(values, bits, values)), bits, Tag<std::uint32_t>{});
  });
  return true;
}

#else

template <class C, long Stride, class I>
inline constexpr bool has_window = false;

template <class L, class X>
bool load_window(L& result, const X& address, int start, std::uint32_t active);

template <class L, class X>
bool store_window(const L& value, const X& address, int start, std::uint32_t active);

#endif

}  // namespace unwarp::lanes::detail

#endif
