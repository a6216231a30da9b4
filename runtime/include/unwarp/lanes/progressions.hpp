// Integers and pointers that grow evenly from lane to lane. A few scalars hold them exactly, and
// they tell an access how its addresses lie.
#ifndef UNWARP_LANES_PROGRESSIONS_HPP
#define UNWARP_LANES_PROGRESSIONS_HPP

#include "vector.hpp"

namespace unwarp::lanes {

// Consecutive integers: lane i holds first + i, wrapping around.
template <class T, int W>
struct BasicRamp {
  T first;

  UNWARP_LANE_OP T operator[](int lane) const {
    return static_cast<T>(static_cast<detail::Unsigned<T>>(first) + lane);
  }
};

// Lane i holds origin + scale * int32(first + i * step). That is what 64-bit arithmetic makes of a
// 32-bit index, even of one that wraps within the gang. A 32-bit T keeps an origin of 0 and a scale
// of 1.
template <class T, int W>
struct BasicStepped {
  static constexpr bool is_wide = sizeof(T) == 8;

  std::uint64_t origin, scale;
  std::uint32_t first, step;

  BasicStepped() = default;

  UNWARP_LANE_OP BasicStepped(std::uint64_t origin, std::uint64_t scale, std::uint32_t first,
                              std::uint32_t step)
      : origin(origin), scale(scale), first(first), step(step) {}

  UNWARP_LANE_OP BasicStepped(T value)
      : BasicStepped(detail::cast_scalar<std::uint64_t>(value), 0) {}
  UNWARP_LANE_OP BasicStepped(BasicRamp<T, W> ramp) : BasicStepped(ramp.first, 1) {}

  UNWARP_LANE_OP T operator[](int lane) const {
    const std::int32_t index = static_cast<std::int32_t>(first + lane * step);
    return detail::cast_scalar<T>(is_wide ? origin + scale * index : index);
  }

  // Whether each lane is `distance()` more than the one before, as it is unless the index wraps.
  UNWARP_LANE_OP bool is_even() const {
    const std::int64_t last =
        static_cast<std::int32_t>(first) + std::int64_t{W - 1} * static_cast<std::int32_t>(step);
    return !is_wide || last == static_cast<std::int32_t>(last);
  }

  UNWARP_LANE_OP detail::Unsigned<T> distance() const {
    return is_wide ? scale * static_cast<std::int32_t>(step) : step;
  }

  UNWARP_LANE_OP BasicStepped plus(std::uint64_t addend) const {
    if (is_wide) return {origin + addend, scale, first, step};
    return {0, 1, static_cast<std::uint32_t>(first + addend), step};
  }

  UNWARP_LANE_OP BasicStepped times(std::uint64_t factor) const {
    if (is_wide) return {origin * factor, scale * factor, first, step};
    return {0, 1, static_cast<std::uint32_t>(first * factor),
            static_cast<std::uint32_t>(step * factor)};
  }

  template <class To>
  UNWARP_LANE_OP BasicStepped<To, W> converted() const {
    constexpr std::uint32_t bias = 0x80000000;
    if constexpr (is_wide && sizeof(To) == 4) {
      return {0, 1, static_cast<std::uint32_t>(origin + scale * first),
              static_cast<std::uint32_t>(scale * step)};
    } else if constexpr (!is_wide && sizeof(To) == 8 && std::is_unsigned_v<T>) {
      return {bias, 1, first - bias, step};
    } else {
      return {is_wide ? origin : 0, is_wide ? scale : 1, first, step};
    }
  }

 private:
  UNWARP_LANE_OP BasicStepped(std::uint64_t start, std::uint32_t step)
      : BasicStepped(is_wide ? start : 0, 1, is_wide ? 0 : static_cast<std::uint32_t>(start),
                     step) {}
};

}  // namespace unwarp::lanes

#endif
