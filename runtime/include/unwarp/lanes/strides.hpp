// The slow paths of loads and stores whose addresses are stepped. C is the type of a cell.
#ifndef UNWARP_LANES_STRIDES_HPP
#define UNWARP_LANES_STRIDES_HPP

#include "gather.hpp"
#include "packed.hpp"

namespace unwarp::lanes::detail {

template <class C, int W>
UNWARP_LANE_OP auto as_any_address(const BasicStepped<C*, W>& address) {
  return strided<1>(static_cast<C*>(nullptr), relabel<std::uint64_t, C*, W>(address));
}

// All the lanes, `distance` bytes apart.
template <class C, int W>
UNWARP_OUT_OF_LINE BasicLanes<C, W> load_apart(std::uintptr_t start, std::uintptr_t distance) {
  constexpr int lanes = vector_lanes<Stored<C>>;
  BasicLanes<C, W> result;
  if (load_if_packed<1, 2>(&result, start, distance) ||
      load_if_packed<1, 3>(&result, start, distance) ||
      load_if_packed<1, 4>(&result, start, distance))
    return result;
  for (int part = 0; part < result.part_count; ++part, start += lanes * distance) {
    result.parts[part] = make_vector<Stored<C>>([&](int lane) UNWARP_INLINED {
      return read<C>(reinterpret_cast<void*>(start + lane * distance));
    });
  }
  return result;
}

template <class C, int W>
UNWARP_OUT_OF_LINE void store_apart(std::uintptr_t start, std::uintptr_t distance,
                                    const BasicLanes<C, W>& value) {
  constexpr int lanes = vector_lanes<Stored<C>>;
  for (int first = 0; first < W; first += lanes, start += lanes * distance) {
    repeat<lanes>([&](int lane) UNWARP_INLINED {
      write(reinterpret_cast<void*>(start + lane * distance), value[first + lane]);
    });
  }
}

// Taking the members one by one keeps the caller's out of memory.
template <class C, int W>
UNWARP_OUT_OF_LINE BasicLanes<C, W> load_stepped(std::uint64_t origin, std::uint64_t scale,
                                                 std::uint32_t first, std::uint32_t step,
                                                 std::uint32_t mask) {
  const BasicStepped<C*, W> address(origin, scale, first, step);
  if (!address.is_even() || address.distance() != sizeof(C))
    return load_anywhere(as_any_address(address), mask);
  BasicLanes<C, W> result;
  load_run(result, Span<W>{0, mask}, cast<std::uintptr_t>(address[0]));
  return result;
}

template <class C, int W>
UNWARP_OUT_OF_LINE void store_stepped(std::uint64_t origin, std::uint64_t scale,
                                      std::uint32_t first, std::uint32_t step,
                                      const BasicLanes<C, W>& value, std::uint32_t mask) {
  const BasicStepped<C*, W> address(origin, scale, first, step);
  if (address.is_even() && address.distance() == sizeof(C))
    return store_run(value, Span<W>{0, mask}, cast<std::uintptr_t>(address[0]));
  for_each_bit(mask, [&](int lane) UNWARP_INLINED { write(address[lane], value[lane]); });
}

}  // namespace unwarp::lanes::detail

#endif
