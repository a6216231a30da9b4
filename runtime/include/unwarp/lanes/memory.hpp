// Loads and stores. They never touch an inactive lane's address, and loads give such lanes zero.
// Only a contiguous access by the whole gang is inlined.
#ifndef UNWARP_LANES_MEMORY_HPP
#define UNWARP_LANES_MEMORY_HPP

#include "address.hpp"

namespace unwarp::lanes {
namespace detail {

template <std::size_t Bytes>
using UnsignedOfSize = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t,
                       std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

// The type that moves a T. Types that move alike share their slow paths.
template <class T>
using Cell = std::conditional_t<
    std::is_floating_point_v<T>, T,
    std::conditional_t<std::is_signed_v<T> && sizeof(T) < 4,
                       std::make_signed_t<UnsignedOfSize<sizeof(T)>>, UnsignedOfSize<sizeof(T)>>>;

template <class X>
using Pointee = std::remove_cv_t<std::remove_pointer_t<ValueOf<X>>>;

// Slow paths look at a gang in groups: the lanes of one vector of 32-bit values, or two of 64.
inline constexpr int group_lanes = vector_lanes<std::uint32_t>;

UNWARP_LANE_OP std::uint32_t group_bits(std::uint32_t bits, int group) {
  return bits >> group * group_lanes & low_bits(group_lanes);
}

// Calls visit(part, lane, bits) for each vector of a group, with the vector's first lane within
// the group and its share of the group's bits.
template <class T, class Visit>
UNWARP_LANE_OP void for_each_part(int group, std::uint32_t bits, Visit visit) {
  constexpr int lanes = vector_lanes<Stored<T>>;
  constexpr int parts = group_lanes / lanes;
  repeat<parts>([&](int part) UNWARP_INLINED {
    visit(group * parts + part, part * lanes, bits >> part * lanes & low_bits(lanes));
  });
}

template <class C>
inline constexpr std::uint32_t full_part = low_bits(vector_lanes<Stored<C>>);

template <class C, int W>
UNWARP_LANE_OP void load_group(BasicLanes<C, W>& result, int group, std::uintptr_t from,
                              std::uint32_t active) {
  for_each_part<C>(group, active, [&](int part, int lane, std::uint32_t bits) UNWARP_INLINED {
    const std::uintptr_t at = from + lane * sizeof(C);
    result.parts[part] = bits == full_part<C> ? load_vector(cast<const char*>(at), Tag<C>{})
                         : bits != 0          ? load_masked(at, bits, Tag<C>{})
                                              : Vector<Stored<C>>{};
  });
}

template <class C, int W>
UNWARP_LANE_OP void store_group(const BasicLanes<C, W>& value, int group, std::uintptr_t to,
                               std::uint32_t active) {
  for_each_part<C>(group, active, [&](int part, int lane, std::uint32_t bits) UNWARP_INLINED {
    const std::uintptr_t at = to + lane * sizeof(C);
    if (bits == full_part<C>) {
      store_vector(cast<char*>(at), value.parts[part], Tag<C>{});
    } else if (bits != 0) {
      store_masked(at, value.parts[part], bits, Tag<C>{});
    }
  });
}

// Whether the index grows by Step a lane, without wrapping, over a group's active lanes.
template <int Step, class I, int W>
UNWARP_LANE_OP bool steps_by(const BasicLanes<I, W>& index, int group, std::uint32_t active) {
  using Bits = Unsigned<I>;
  const int leader = lowest_bit(active);
  const I first = index[group * group_lanes + leader];
  const Bits origin = static_cast<Bits>(first) - leader * Step;
  std::uint32_t strays = 0;
  for_each_part<I>(group, active, [&](int part, int lane, std::uint32_t bits) UNWARP_INLINED {
    const auto expected = (lane_numbers<Bits>(0) + lane) * Step + origin;
    const auto actual = reinterpret<Vector<Bits>>(index.parts[part]);
    strays |= bits & ~condition_bits<Bits>(actual == expected);
  });
  return strays == 0 && (sizeof(I) == 8 || has_room(first, Step * (group_lanes - 1)));
}

template <class C, long Stride, class I, int W>
UNWARP_LANE_OP bool is_contiguous(const Address<C, Stride, BasicLanes<I, W>>& address, int group,
                                 std::uint32_t active) {
  if constexpr (Stride > 0 && sizeof(C) % (Stride ? Stride : 1) == 0) {
    return steps_by<sizeof(C) / Stride>(address.index, group, active);
  } else {
    return false;
  }
}

// Where lane `start` would point if it were in line with the first active lane after it.
template <class C, long Stride, class Index>
UNWARP_LANE_OP std::uintptr_t origin_of(const Address<C, Stride, Index>& address, int start,
                                       std::uint32_t active) {
  const int leader = lowest_bit(active);
  return address.number(start + leader) - leader * sizeof(C);
}

// Scalar loads stand in for the gather instruction, which is slower on AMD's processors and on
// Intel's with the Downfall fix.
template <class C, long Stride, class I, int W>
UNWARP_OUT_OF_LINE BasicLanes<C, W> gather(const Address<C, Stride, BasicLanes<I, W>>& address,
                                           std::uint32_t mask) {
  using S = Stored<C>;
  BasicLanes<C, W> result;
  for (int group = 0; group < W / group_lanes; ++group) {
    const int start = group * group_lanes;
    const std::uint32_t active = group_bits(mask, group);
    const auto fill = [&](auto make) UNWARP_INLINED {
      for_each_part<C>(group, active, [&](int part, int lane, std::uint32_t bits) UNWARP_INLINED {
        result.parts[part] = make(start + lane, bits);
      });
    };
    if (active == 0) {
      fill([](int, std::uint32_t) UNWARP_INLINED { return Vector<S>{}; });
    } else if (is_contiguous(address, group, active)) {
      load_group(result, group, origin_of(address, start, active), active);
    } else if (steps_by<0>(address.index, group, active)) {
      const auto all = splat<S>(read<C>(address[start + lowest_bit(active)]));
      fill([&](int, std::uint32_t bits) UNWARP_INLINED {
        return blend(bits, 0, all, Vector<S>{});
      });
    } else if (active == low_bits(group_lanes)) {
      fill([&](int first, std::uint32_t) UNWARP_INLINED {
        return make_vector<S>(
            [&](int lane) UNWARP_INLINED { return read<C>(address[first + lane]); });
      });
    } else {
      fill([](int, std::uint32_t) UNWARP_INLINED { return Vector<S>{}; });
      for_each_bit(active << start,
                   [&](int lane) UNWARP_INLINED { result.set(lane, read<C>(address[lane])); });
    }
  }
  return result;
}

// Goes up through the lanes, so that the highest wins a collision.
template <class C, long Stride, class I, int W>
UNWARP_OUT_OF_LINE void scatter(const Address<C, Stride, BasicLanes<I, W>>& address,
                                const BasicLanes<C, W>& value, std::uint32_t mask) {
  for (int group = 0; group < W / group_lanes; ++group) {
    const int start = group * group_lanes;
    const std::uint32_t active = group_bits(mask, group);
    const auto store_lane = [&](int lane) UNWARP_INLINED {
      write(address[start + lane], value[start + lane]);
    };
    if (active == 0) continue;
    if (is_contiguous(address, group, active)) {
      store_group(value, group, origin_of(address, start, active), active);
    } else if (active == low_bits(group_lanes)) {
      repeat<group_lanes>(store_lane);
    } else {
      for_each_bit(active, store_lane);
    }
  }
}

// Whether the active lanes of a ramp address one run of memory. Earlier lanes may have wrapped.
template <class I, int W>
UNWARP_LANE_OP bool is_unbroken(BasicRamp<I, W> index, std::uint32_t mask) {
  return sizeof(I) == 8 || has_room(index[lowest_bit(mask)], W - 1);
}

template <class C, class I, int W>
UNWARP_OUT_OF_LINE BasicLanes<C, W> load_partly(C* base, BasicRamp<I, W> index,
                                                std::uint32_t mask) {
  const auto address = base + index;
  BasicLanes<C, W> result;
  if (mask == 0 || is_unbroken(index, mask)) {
    const std::uintptr_t origin = mask ? origin_of(address, 0, mask) : 0;
    for (int group = 0; group < W / group_lanes; ++group) {
      load_group(result, group, origin + group * group_lanes * sizeof(C), group_bits(mask, group));
    }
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
  if (mask != 0 && is_unbroken(index, mask)) {
    const std::uintptr_t origin = origin_of(address, 0, mask);
    for (int group = 0; group < W / group_lanes; ++group) {
      store_group(value, group, origin + group * group_lanes * sizeof(C), group_bits(mask, group));
    }
  } else {
    for_each_bit(mask, [&](int lane) { write(address[lane], value[lane]); });
  }
}

// Any address as one of cells. Only an index that walks from cell to cell stays a ramp.
template <class C, class T, long Stride, class Index>
UNWARP_LANE_OP auto cells_at(const Address<T, Stride, Index>& address) {
  if constexpr (is_ramp<Index> && Stride == sizeof(C)) {
    return cast<C*>(address.base) + address.index;
  } else {
    return strided<Stride, C, CommonLanes<Index>>(cast<C*>(address.base), address.index);
  }
}

template <class C, class T, int W>
UNWARP_LANE_OP auto cells_at(const BasicLanes<T*, W>& address) {
  return strided<1>(static_cast<C*>(nullptr), relabel<Stored<T*>>(address));
}

template <class C>
inline constexpr std::size_t part_bytes = vector_lanes<Stored<C>> * sizeof(C);

template <class C, long Stride, class Index, int W>
UNWARP_LANE_OP BasicLanes<C, W> load_cells(const Address<C, Stride, Index>& address,
                                          BasicMask<W> mask) {
  if constexpr (is_ramp<Index>) {
    if (UNWARP_LIKELY(mask.is_full() && is_unbroken(address.index, 1))) {
      const char* from = reinterpret_cast<const char*>(address.base + address.index.first);
      return from_parts<BasicLanes<C, W>>([&](int part) UNWARP_INLINED {
        return load_vector(from + part * part_bytes<C>, Tag<C>{});
      });
    }
    return detached(load_partly(address.base, address.index, mask.bits));
  } else {
    return detached(gather(address, mask.bits));
  }
}

template <class C, long Stride, class Index, int W>
UNWARP_LANE_OP void store_cells(const Address<C, Stride, Index>& address,
                               const BasicLanes<C, W>& value, BasicMask<W> mask) {
  if constexpr (!is_ramp<Index>) {
    scatter(address, detached(value), mask.bits);
  } else if (UNWARP_LIKELY(mask.is_full() && is_unbroken(address.index, 1))) {
    char* to = reinterpret_cast<char*>(address.base + address.index.first);
    repeat<BasicLanes<C, W>::part_count>([&](int part) UNWARP_INLINED {
      store_vector(to + part * part_bytes<C>, value.parts[part], Tag<C>{});
    });
  } else {
    store_partly(address.base, address.index, detached(value), mask.bits);
  }
}

}  // namespace detail

// `address` is an Address or lanes of pointers.
template <class X, int W, detail::Require<!detail::is_scalar<X>> = 0>
UNWARP_LANE_OP BasicLanes<detail::Pointee<X>, W> load(const X& address, BasicMask<W> mask) {
  using T = detail::Pointee<X>;
  const auto cells = detail::load_cells(detail::cells_at<detail::Cell<T>>(address), mask);
  if constexpr (std::is_same_v<T, bool>) {
    return cast<bool>(cells);
  } else {
    return detail::relabel<T>(cells);
  }
}

template <class X, int W, detail::Require<!detail::is_scalar<X>> = 0>
UNWARP_LANE_OP void store(const X& address,
                         const detail::Given<BasicLanes<detail::Pointee<X>, W>>& value,
                         BasicMask<W> mask) {
  using T = detail::Pointee<X>;
  using C = detail::Cell<T>;
  if constexpr (std::is_same_v<T, bool>) {
    detail::store_cells(detail::cells_at<C>(address), cast<C>(value), mask);
  } else {
    detail::store_cells(detail::cells_at<C>(address), detail::relabel<C>(value), mask);
  }
}

// All lanes store to one place, so the last active one wins.
template <class T, class Value, int W>
UNWARP_LANE_OP void store(T* address, Value&& value, BasicMask<W> mask) {
  if (mask) *address = detail::lane_of(detail::detached(value), detail::highest_bit(mask.bits));
}

// Keeps the compiler from moving memory accesses across it.
UNWARP_LANE_OP void compiler_fence() {
#if defined(__GNUC__)
  __asm__ __volatile__("" ::: "memory");
#else
  static void (*volatile const opaque)() = [] {};
  opaque();
#endif
}

}  // namespace unwarp::lanes

#endif
