// The slow paths of loads and stores: partial masks, and addresses that are not known to be
// contiguous. C is the type of a cell in memory.
#ifndef UNWARP_LANES_GATHER_HPP
#define UNWARP_LANES_GATHER_HPP

#include "address.hpp"
#include "avx512/gathers.hpp"
#include "avx512/windows.hpp"

namespace unwarp::lanes::detail {

// Size lanes of a gang, from lane `start`. Bit 0 of `active` is that lane's.
template <int Size>
struct Span {
  int start;
  std::uint32_t active;

  UNWARP_LANE_OP bool is_full() const { return active == low_bits(Size); }
  UNWARP_LANE_OP int first_active() const { return start + lowest_bit(active); }
  UNWARP_LANE_OP int last_active() const { return start + highest_bit(active); }

  // Calls visit(part, lane, bits) with the number, first lane and mask of each vector of T.
  template <class T, class Visit>
  UNWARP_LANE_OP void for_each_part(Visit visit) const {
    constexpr unsigned lanes = vector_lanes<Stored<T>>;
    repeat<Size / lanes>([&](unsigned part) UNWARP_INLINED {
      visit(start / lanes + part, start + part * lanes, active >> part * lanes & low_bits(lanes));
    });
  }
};

// A gang with no pattern as a whole may have one in each group, as when it covers several rows.
inline constexpr int group_lanes = vector_lanes<std::uint32_t>;

UNWARP_LANE_OP Span<group_lanes> group_at(int start, std::uint32_t mask) {
  return {start, mask >> start & low_bits(group_lanes)};
}

template <class C>
inline constexpr bool has_masked_stores =
#if defined(UNWARP_AVX2_LANES)
    sizeof(C) >= 4;
#else
    has_mask_registers;
#endif

// Runs are contiguous accesses. `origin` is where lane 0 of the gang would point. Masked moves
// are slow on AMD's processors, so only the vectors that need one get one. These two are out
// of line so that all kinds of index share them.
template <class C, int W, int Size>
UNWARP_OUT_OF_LINE void load_run(BasicLanes<C, W>& result, Span<Size> span, std::uintptr_t origin) {
  // Within one page, all can be read if any can. That takes no branch on the mask.
  constexpr std::uintptr_t page = 4096;
  const bool is_in_one_page = (origin + span.start * sizeof(C)) % page <= page - Size * sizeof(C);
  const bool is_readable = may_read_past_objects && span.active != 0 && is_in_one_page;
  span.template for_each_part<C>([&](int part, int lane, std::uint32_t bits) UNWARP_INLINED {
    const std::uintptr_t at = origin + lane * sizeof(C);
    if (UNWARP_LIKELY(is_readable)) {
      const auto whole = load_vector(cast<const char*>(at), Tag<C>{});
      result.parts[part] = blend(bits, 0, whole, Vector<Stored<C>>{});
    } else if (bits == low_bits(vector_lanes<Stored<C>>)) {
      result.parts[part] = load_vector(cast<const char*>(at), Tag<C>{});
    } else {
      result.parts[part] = bits != 0 ? load_masked(at, bits, Tag<C>{}) : Vector<Stored<C>>{};
    }
  });
}

template <class C, int W, int Size>
UNWARP_OUT_OF_LINE void store_run(const BasicLanes<C, W>& value, Span<Size> span,
                                  std::uintptr_t origin) {
  if constexpr (!has_masked_stores<C>) {
    if (!span.is_full()) {  // One loop has one end to guess.
      return for_each_bit(span.active << span.start, [&](int lane) UNWARP_INLINED {
        write(cast<char*>(origin + lane * sizeof(C)), value[lane]);
      });
    }
  }
  span.template for_each_part<C>([&](int part, int lane, std::uint32_t bits) UNWARP_INLINED {
    const std::uintptr_t at = origin + lane * sizeof(C);
    if (bits == low_bits(vector_lanes<Stored<C>>)) {
      store_vector(cast<char*>(at), value.parts[part], Tag<C>{});
    } else if (bits != 0) {
      store_masked(at, value.parts[part], bits, Tag<C>{});
    }
  });
}

template <class C, long Stride, class Index>
UNWARP_LANE_OP std::uintptr_t origin_from(const Address<C, Stride, Index>& address, int lane) {
  return address.number(lane) - lane * sizeof(C);
}

// Whether the index grows by Step a lane, without wrapping, over a span's active lanes.
template <int Step, class I, int W, int Size>
UNWARP_LANE_OP bool steps_by(const BasicLanes<I, W>& index, Span<Size> span) {
  using Bits = Unsigned<I>;
  const int first = span.first_active(), last = span.last_active();
  const Bits origin = static_cast<Bits>(index[first]) - first * Step;
  // The two ends rule out most other patterns, and any wrap.
  if (static_cast<Bits>(index[last]) != origin + last * Step || index[last] < index[first]) {
    return false;
  }
  std::uint32_t strays = 0;
  span.template for_each_part<I>([&](int part, int lane, std::uint32_t bits) UNWARP_INLINED {
    const auto actual = reinterpret<Vector<Bits>>(index.parts[part]);
    const auto expected = (lane_numbers<Bits>(0) + lane) * Step;
    strays |= bits & ~condition_bits<Bits>(actual - origin == expected);
  });
  return strays == 0;
}

template <class C, long Stride, class I, int W, int Size>
UNWARP_LANE_OP bool is_run(const Address<C, Stride, BasicLanes<I, W>>& address, Span<Size> span) {
  if constexpr (Stride > 0 && sizeof(C) % (Stride ? Stride : 1) == 0) {
    return steps_by<sizeof(C) / Stride>(address.index, span);
  } else {
    return false;
  }
}

// Loads a span if its lanes read nothing, one run or one cell, and says whether they did.
template <class C, long Stride, class I, int W, int Size>
UNWARP_LANE_OP bool load_regular(BasicLanes<C, W>& result,
                                 const Address<C, Stride, BasicLanes<I, W>>& address,
                                 Span<Size> span) {
  using V = Vector<Stored<C>>;
  if (span.active != 0 && is_run(address, span)) {
    load_run(result, span, origin_from(address, span.first_active()));
    return true;
  }
  if (span.active != 0 && !steps_by<0>(address.index, span)) return false;
  const V all = span.active ? splat<Stored<C>>(read<C>(address[span.first_active()])) : V{};
  span.template for_each_part<C>([&](int part, int, std::uint32_t bits) UNWARP_INLINED {
    result.parts[part] = span.is_full() ? all : blend(bits, 0, all, V{});
  });
  return true;
}

// Scalar loads stand in for AVX2's gather instruction, which is no faster on AMD's processors. Idle
// lanes read what an active one does, which costs less than a branch for each.
template <class C, long Stride, class I, int W>
UNWARP_LANE_OP void load_each(BasicLanes<C, W>& result,
                              const Address<C, Stride, BasicLanes<I, W>>& address,
                              Span<group_lanes> group) {
  using S = Stored<C>;
  if constexpr (has_gather<C>) return gather_group(result, address, group.start, group.active);
  group.template for_each_part<C>([&](int part, int first, std::uint32_t bits) UNWARP_INLINED {
    if (bits == low_bits(vector_lanes<S>)) {
      const auto cell = [&](int lane) UNWARP_INLINED { return read<C>(address[first + lane]); };
      result.parts[part] = make_vector<S>(cell);
    } else if (bits == 0) {
      result.parts[part] = Vector<S>{};
    } else {
      const auto cell = [&](int lane) UNWARP_INLINED {
        return read<C>(address[first + lowest_bit(bits & (1u << lane) ? 1u << lane : bits)]);
      };
      result.parts[part] = blend(bits, 0, make_vector<S>(cell), Vector<S>{});
    }
  });
}

template <class C, long Stride, class I, int W>
UNWARP_OUT_OF_LINE BasicLanes<C, W> load_anywhere(
    const Address<C, Stride, BasicLanes<I, W>>& address, std::uint32_t mask) {
  BasicLanes<C, W> result;
  for (int start = 0; start < W; start += group_lanes)
    load_each(result, address, group_at(start, mask));
  return result;
}

// Looks for patterns first.
template <class C, long Stride, class I, int W>
UNWARP_OUT_OF_LINE BasicLanes<C, W> load_computed(
    const Address<C, Stride, BasicLanes<I, W>>& address, std::uint32_t mask) {
  BasicLanes<C, W> result;
  if (group_lanes > 1 && !has_window<C, Stride, I> &&
      load_regular(result, address, Span<W>{0, mask}))
    return result;
  for (int start = 0; start < W; start += group_lanes) {
    const auto group = group_at(start, mask);
    if constexpr (has_window<C, Stride, I>) {
      if (load_window(result, address, start, group.active)) continue;
    }
    const bool is_loaded =
        group.is_full()
            ? load_regular(result, address, Span<group_lanes>{start, low_bits(group_lanes)})
            : load_regular(result, address, group);
    if (!is_loaded) load_each(result, address, group);
  }
  return result;
}

// Stores a span if its lanes write nothing or one run, and says whether they did.
template <class C, long Stride, class I, int W, int Size>
UNWARP_LANE_OP bool store_regular(const BasicLanes<C, W>& value,
                                  const Address<C, Stride, BasicLanes<I, W>>& address,
                                  Span<Size> span) {
  if (span.active == 0) return true;
  if ((span.active & (span.active - 1)) == 0) {
    write(address[span.first_active()], value[span.first_active()]);
    return true;
  }
  if (!is_run(address, span)) return false;
  store_run(value, span, origin_from(address, span.first_active()));
  return true;
}

// These two go up through the lanes, so that the highest wins a collision.
template <class C, long Stride, class I, int W>
UNWARP_OUT_OF_LINE void store_anywhere(const Address<C, Stride, BasicLanes<I, W>>& address,
                                       const BasicLanes<C, W>& value, std::uint32_t mask) {
  for_each_bit(mask, [&](int lane) UNWARP_INLINED { write(address[lane], value[lane]); });
}

template <class C, long Stride, class I, int W>
UNWARP_OUT_OF_LINE void store_computed(const Address<C, Stride, BasicLanes<I, W>>& address,
                                       const BasicLanes<C, W>& value, std::uint32_t mask) {
  if (group_lanes > 1 && !has_window<C, Stride, I> &&
      store_regular(value, address, Span<W>{0, mask}))
    return;
  for (int start = 0; start < W; start += group_lanes) {
    const auto group = group_at(start, mask);
    if constexpr (has_window<C, Stride, I>) {
      if (store_window(value, address, start, group.active)) continue;
    }
    if (store_regular(value, address, group)) continue;
    const auto store_lane = [&](int lane) UNWARP_INLINED {
      write(address[start + lane], value[start + lane]);
    };
    if (group.is_full()) {
      repeat<group_lanes>(store_lane);
    } else {
      for_each_bit(group.active, store_lane);
    }
  }
}

// Whether each lane is one more than the last, with no wrap. It works in registers, to be inlined.
template <class I, int W>
UNWARP_LANE_OP bool is_consecutive(const BasicLanes<I, W>& lanes) {
  using Bits = Unsigned<I>;
  const auto index = relabel<Bits>(lanes);
  const Bits first = element(index.parts[0], 0);
  Vector<Bits> strays{};
  repeat<BasicLanes<I, W>::part_count>([&](int part) UNWARP_INLINED {
    strays |= index.parts[part] ^ (lane_numbers<Bits>(part) + first);
  });
  return condition_bits<Bits>(strays == 0) == low_bits(vector_lanes<Bits>) &&
         has_room(static_cast<I>(first), W - 1);
}

template <class C, long Stride, class I, int W>
UNWARP_LANE_OP bool is_whole_run(const Address<C, Stride, BasicLanes<I, W>>& address) {
  return Stride == sizeof(C) && is_consecutive(address.index);
}

template <class C, long Stride, class I, int W>
UNWARP_LANE_OP C* start_of(const Address<C, Stride, BasicLanes<I, W>>& address) {
  // In integers, since lanes of pointers have a null base.
  const auto first = static_cast<std::uintptr_t>(element(address.index.parts[0], 0));
  return cast<C*>(cast<std::uintptr_t>(address.base) + first * Stride);
}

template <class C, long Stride, class I, int W>
UNWARP_LANE_OP auto spilled(const Address<C, Stride, BasicLanes<I, W>>& address) {
  return strided<Stride>(address.base, address.index);
}

// Whether a ramp addresses one run of memory from `lane` on. Earlier lanes may have wrapped.
template <class I, int W>
UNWARP_LANE_OP bool is_run_from(BasicRamp<I, W> index, int lane) {
  return sizeof(I) == 8 || has_room(index[lane], W - 1);
}

template <class C, class I, int W>
UNWARP_OUT_OF_LINE BasicLanes<C, W> load_partly(C* base, BasicRamp<I, W> index,
                                                std::uint32_t mask) {
  const auto address = base + index;
  BasicLanes<C, W> result;
  if (mask != 0 && is_run_from(index, lowest_bit(mask))) {
    load_run(result, Span<W>{0, mask}, origin_from(address, lowest_bit(mask)));
  } else {
    result = C{};
    for_each_bit(mask, [&](int lane) { result.set(lane, read<C>(address[lane])); });
  }
  return result;
}

template <class C, class I, int W>
UNWARP_OUT_OF_LINE void store_partly(C* base, BasicRamp<I, W> index, const BasicLanes<C, W>& value,
                                     std::uint32_t mask) {
  const auto address = base + index;
  if (mask != 0 && is_run_from(index, lowest_bit(mask))) {
    store_run(value, Span<W>{0, mask}, origin_from(address, lowest_bit(mask)));
  } else {
    for_each_bit(mask, [&](int lane) { write(address[lane], value[lane]); });
  }
}

}  // namespace unwarp::lanes::detail

#endif
