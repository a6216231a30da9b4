// Loads and stores. An idle lane's address may be anything, and a load gives such a lane zero.
// Only a contiguous access is inlined, and without mask registers only one by the whole gang.
#ifndef UNWARP_LANES_MEMORY_HPP
#define UNWARP_LANES_MEMORY_HPP

#include "strides.hpp"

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

// Any address as one of cells. An index that walks from cell to cell stays a ramp.
template <class C, class T, long Stride, class Index>
UNWARP_LANE_OP auto cells_at(const Address<T, Stride, Index>& address) {
  if constexpr (is_ramp<Index> && Stride == sizeof(C)) {
    return cast<C*>(address.base) + address.index;
  } else if constexpr (is_progression<Index>) {
    return cast<C*>(pointers(address));
  } else {
    return strided<Stride, C, CommonLanes<Index>>(cast<C*>(address.base), address.index);
  }
}

template <class C, class T, int W>
UNWARP_LANE_OP auto cells_at(const BasicLanes<T*, W>& address) {
  return strided<1>(static_cast<C*>(nullptr), relabel<Stored<T*>>(address));
}

template <class C, class T, int W>
UNWARP_LANE_OP auto cells_at(const BasicStepped<T*, W>& address) {
  return cast<C*>(address);
}

template <class C>
inline constexpr std::size_t part_bytes = vector_lanes<Stored<C>> * sizeof(C);

template <class C, int W>
UNWARP_LANE_OP BasicLanes<C, W> load_whole(const C* start) {
  return from_parts<BasicLanes<C, W>>([&](int part) UNWARP_INLINED {
    return load_vector(reinterpret_cast<const char*>(start) + part * part_bytes<C>, Tag<C>{});
  });
}

template <class C, int W>
UNWARP_LANE_OP void store_whole(C* start, const BasicLanes<C, W>& value) {
  repeat<BasicLanes<C, W>::part_count>([&](int part) UNWARP_INLINED {
    store_vector(reinterpret_cast<char*>(start) + part * part_bytes<C>, value.parts[part],
                 Tag<C>{});
  });
}

// These two need mask registers, whose moves ignore the bits beyond their vector.
template <class C, int W>
UNWARP_LANE_OP BasicLanes<C, W> load_active(std::uintptr_t start, BasicMask<W> mask) {
  return from_parts<BasicLanes<C, W>>([&](int part) UNWARP_INLINED {
    return load_masked(start + part * part_bytes<C>, mask.bits >> part * vector_lanes<Stored<C>>,
                       Tag<C>{});
  });
}

template <class C, int W>
UNWARP_LANE_OP void store_active(std::uintptr_t start, const BasicLanes<C, W>& value,
                                 BasicMask<W> mask) {
  repeat<BasicLanes<C, W>::part_count>([&](int part) UNWARP_INLINED {
    store_masked(start + part * part_bytes<C>, value.parts[part],
                 mask.bits >> part * vector_lanes<Stored<C>>, Tag<C>{});
  });
}

// Narrow cells that lie a word apart, as the channels of pixels do. Nothing is read before the
// first or after the last.
template <class C, int W>
UNWARP_LANE_OP BasicLanes<C, W> load_from_words(const C* start) {
  constexpr int spare_bytes = 4 - sizeof(C), spare_bits = 8 * spare_bytes;
  return from_parts<BasicLanes<C, W>>([&](int part) UNWARP_INLINED {
    const char* at = reinterpret_cast<const char*>(start) + part * sizeof(Words);
    const Words high = part == 0 ? read<Words>(at) << spare_bits : read<Words>(at - spare_bytes);
    return reinterpret<Vector<Stored<C>>>(high) >> spare_bits;
  });
}

template <class C, int W>
UNWARP_LANE_OP BasicLanes<C, W> load_cells(const BasicStepped<C*, W>& at, BasicMask<W> mask) {
  if constexpr (has_mask_registers) {
    if (!UNWARP_LIKELY(mask.is_full()) && at.is_even() && at.distance() == sizeof(C))
      return load_active<C>(cast<std::uintptr_t>(at[0]), mask);
  }
  if (!UNWARP_LIKELY(mask.is_full() && at.is_even()))
    return detached(load_stepped<C, W>(at.origin, at.scale, at.first, at.step, mask.bits));
  if (at.distance() == sizeof(C)) return load_whole<C, W>(at[0]);
  if constexpr (sizeof(C) < 4 && group_lanes > 1 && W > group_lanes) {
    if (at.distance() == 4) return load_from_words<C, W>(at[0]);
  }
  return detached(load_apart<C, W>(cast<std::uintptr_t>(at[0]), at.distance()));
}

template <class C, int W>
UNWARP_LANE_OP void store_cells(const BasicStepped<C*, W>& at, const BasicLanes<C, W>& value,
                                BasicMask<W> mask) {
  if constexpr (has_mask_registers) {
    if (!UNWARP_LIKELY(mask.is_full()) && at.is_even() && at.distance() == sizeof(C))
      return store_active(cast<std::uintptr_t>(at[0]), value, mask);
  }
  if (!UNWARP_LIKELY(mask.is_full() && at.is_even()))
    return store_stepped(at.origin, at.scale, at.first, at.step, detached(value), mask.bits);
  if (at.distance() == sizeof(C)) return store_whole(at[0], value);
  store_apart(cast<std::uintptr_t>(at[0]), at.distance(), detached(value));
}

template <class C, long Stride, class Index, int W>
UNWARP_LANE_OP BasicLanes<C, W> load_cells(const Address<C, Stride, Index>& address,
                                           BasicMask<W> mask) {
  if constexpr (is_ramp<Index>) {
    if (UNWARP_LIKELY(mask.is_full() && is_run_from(address.index, 0)))
      return load_whole<C, W>(address.base + address.index.first);
    if constexpr (has_mask_registers) {
      if (UNWARP_LIKELY(is_run_from(address.index, 0)))
        return load_active<C>(address.number(0), mask);
    }
    return detached(load_partly(address.base, address.index, mask.bits));
  } else {
    if (mask.is_full() && is_whole_run(address)) return load_whole<C, W>(start_of(address));
    return detached(load_computed(spilled(address), mask.bits));
  }
}

template <class C, long Stride, class Index, int W>
UNWARP_LANE_OP void store_cells(const Address<C, Stride, Index>& address,
                                const BasicLanes<C, W>& value, BasicMask<W> mask) {
  if constexpr (!is_ramp<Index>) {
    if (mask.is_full() && is_whole_run(address)) return store_whole(start_of(address), value);
    store_computed(spilled(address), detached(value), mask.bits);
  } else if (UNWARP_LIKELY(mask.is_full() && is_run_from(address.index, 0))) {
    store_whole(address.base + address.index.first, value);
  } else {
    if constexpr (has_mask_registers) {
      if (UNWARP_LIKELY(is_run_from(address.index, 0)))
        return store_active(address.number(0), value, mask);
    }
    store_partly(address.base, address.index, detached(value), mask.bits);
  }
}

template <class T, class C, int W>
UNWARP_LANE_OP BasicLanes<T, W> from_cells(const BasicLanes<C, W>& cells) {
  if constexpr (std::is_same_v<T, bool>) {
    return cast<bool>(cells);
  } else {
    return relabel<T>(cells);
  }
}

template <class T, int W>
UNWARP_LANE_OP BasicLanes<Cell<T>, W> to_cells(const BasicLanes<T, W>& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return cast<Cell<T>>(value);
  } else {
    return relabel<Cell<T>>(value);
  }
}

template <class X>
UNWARP_LANE_OP auto cells_of(const X& address) {
  return cells_at<Cell<Pointee<X>>>(address);
}

template <class X>
inline constexpr bool has_any_index = false;

template <class C, long Stride, class I, int W>
inline constexpr bool has_any_index<Address<C, Stride, BasicLanes<I, W>>> = true;

}  // namespace detail

// `address` is an Address, or pointers.
template <class X, int W, detail::Require<!detail::is_scalar<X>> = 0>
UNWARP_LANE_OP BasicLanes<detail::Pointee<X>, W> load(const X& address, BasicMask<W> mask) {
  return detail::from_cells<detail::Pointee<X>>(
      detail::load_cells(detail::cells_of(address), mask));
}

template <class X, int W, detail::Require<!detail::is_scalar<X>> = 0>
UNWARP_LANE_OP void store(const X& address,
                          const detail::Given<BasicLanes<detail::Pointee<X>, W>>& value,
                          BasicMask<W> mask) {
  detail::store_cells(detail::cells_of(address), detail::to_cells(value), mask);
}

// A load and a store that spend no time looking for a pattern in their addresses.
template <class X, int W>
UNWARP_LANE_OP BasicLanes<detail::Pointee<X>, W> gather(const X& address, BasicMask<W> mask) {
  using namespace detail;
  using C = Cell<Pointee<X>>;
  if constexpr (has_any_index<decltype(cells_of(address))> && has_gather<C>) {
    BasicLanes<C, W> cells;
    repeat<W / group_lanes>([&](int group) UNWARP_INLINED {
      const auto span = group_at(group * group_lanes, mask.bits);
      gather_group(cells, cells_of(address), span.start, span.active);
    });
    return from_cells<Pointee<X>>(cells);
  } else if constexpr (has_any_index<decltype(cells_of(address))>) {
    return from_cells<Pointee<X>>(detached(load_anywhere(cells_of(address), mask.bits)));
  } else {
    return load(address, mask);
  }
}

template <class X, int W>
UNWARP_LANE_OP void scatter(const X& address,
                            const detail::Given<BasicLanes<detail::Pointee<X>, W>>& value,
                            BasicMask<W> mask) {
  using namespace detail;
  if constexpr (has_any_index<decltype(cells_of(address))>) {
    store_anywhere(cells_of(address), detached(to_cells(value)), mask.bits);
  } else {
    store(address, value, mask);
  }
}

// From a block's shared memory, by a ramp and with some lane active. The idle lanes read too, since
// what lies that close to shared memory is always the program's; they get any value.
template <class T, class I, int W>
UNWARP_LANE_OP BasicLanes<T, W> load_shared(const Address<T, sizeof(T), BasicRamp<I, W>>& address,
                                            BasicMask<W> mask) {
  using namespace detail;
  using C = Cell<T>;
  if constexpr (may_read_past_objects) {
    const auto distance =
        static_cast<std::uintptr_t>(static_cast<std::int32_t>(address.index.first)) * sizeof(C);
    const C* start = cast<const C*>(cast<std::uintptr_t>(address.base) + distance);
    return from_cells<T>(load_whole<C, W>(start));
  } else {
    return load(address, mask);
  }
}

// All lanes store to one place, so the last active one wins.
template <class T, class Value, int W>
UNWARP_LANE_OP void store(T* address, Value&& value, BasicMask<W> mask) {
  if (mask) *address = detail::lane_of(detail::detached(value), detail::highest_bit(mask.bits));
}

// Starts to fetch a run of elements, or the run so many gangs further on. It need not exist.
template <class X>
UNWARP_LANE_OP void prefetch([[maybe_unused]] const X& address, [[maybe_unused]] int gangs = 0) {
#if defined(__GNUC__)
  constexpr std::size_t gang_bytes = detail::width_of<X> * sizeof(detail::Pointee<X>), line = 64;
  const std::uintptr_t start = cast<std::uintptr_t>(address[0]) + gangs * gang_bytes;
  detail::repeat<(gang_bytes + line - 1) / line>([&](int number) UNWARP_INLINED {
    __builtin_prefetch(cast<void*>(start + number * line), 0, 2);
  });
#endif
}

// For the gang after the next, if it goes on from this one.
template <class X>
UNWARP_LANE_OP void prefetch_ahead(const X& address) {
  prefetch(address, 2);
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
