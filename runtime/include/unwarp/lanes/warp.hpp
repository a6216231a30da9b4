// Shuffles, votes, matches and reductions across a warp. Any operand may be a scalar. `members` is
// CUDA's mask operand; the lanes that take part are those of it that are also active.
#ifndef UNWARP_LANES_WARP_HPP
#define UNWARP_LANES_WARP_HPP

#include "math.hpp"

namespace unwarp::lanes {
namespace detail {

inline constexpr int warp_size = 32;

template <class T>
using Warp = BasicLanes<T, warp_size>;
using WarpMask = BasicMask<warp_size>;

inline constexpr BasicRamp<int, warp_size> lane_id{0};

// A shuffle's operands as PTX's shfl.sync decodes them.
template <class Operand>
UNWARP_LANE_OP auto lane_operand(const Operand& operand) {
  return cast<int>(operand) & (warp_size - 1);
}

// The bits of a lane's number that name its segment of `width` lanes.
template <class Width>
UNWARP_LANE_OP auto segment_bits(const Width& width) {
  return lane_operand(warp_size - cast<unsigned>(width));
}

template <class Width>
UNWARP_LANE_OP Warp<int> segment_start(const Width& width) {
  return lane_id & segment_bits(width);
}

template <class Width>
UNWARP_LANE_OP Warp<int> segment_end(const Width& width) {
  return lane_id | (segment_bits(width) ^ (warp_size - 1));
}

// What other lanes see of a value: zero where its lane is inactive.
template <class X>
UNWARP_LANE_OP Warp<ValueOf<X>> offered(WarpMask active, const X& value) {
  if (UNWARP_LIKELY(active.is_full())) return value;
  return select(active, value, ValueOf<X>{});
}

template <class T>
UNWARP_OUT_OF_LINE Warp<T> look_up_each(const Warp<T>& table, const Warp<int>& sources) {
  using S = Stored<T>;
  return from_parts<Warp<T>>([&](int part) UNWARP_INLINED {
    return make_vector<S>([&](int lane) UNWARP_INLINED {
      return cast<S>(table[sources[part * vector_lanes<S> + lane] & (warp_size - 1)]);
    });
  });
}

// Lane i takes lane sources[i] modulo 32.
template <class T>
UNWARP_LANE_OP Warp<T> look_up(const Warp<T>& table, const Warp<int>& sources) {
#if defined(UNWARP_AVX512_LANES) || defined(UNWARP_NEON_LANES)
  if constexpr (sizeof(Stored<T>) == 4) {
    return from_parts<Warp<T>>(
        [&](int part) UNWARP_INLINED { return look_up_words(table.parts, sources.parts[part]); });
  }
#endif
  return look_up_each(table, sources);
}

// Whether look_up takes one instruction a vector, which nothing beats.
template <class T>
inline constexpr bool looks_up_at_once = Warp<T>::part_count == 2;

// Moving 32-bit words lets one instruction serve lanes of both sizes.
template <class V>
UNWARP_LANE_OP V permute_words(V vector, Words sources) {
  return reinterpret<V>(permute(reinterpret<Words>(vector), sources));
}

// The lanes that lie at least `distance` from the start of their segment, or from its end.
template <class Distance, class Width>
UNWARP_LANE_OP WarpMask far_from_start(const Distance& distance, const Width& width) {
  if constexpr (is_scalar<Width>) {
    if (width == warp_size) return lane_id >= distance;
  }
  return lane_id - distance >= segment_start(width);
}

template <class Distance, class Width>
UNWARP_LANE_OP WarpMask far_from_end(const Distance& distance, const Width& width) {
  if constexpr (is_scalar<Width>) {
    if (width == warp_size) return lane_id < warp_size - distance;
  }
  return lane_id + distance <= segment_end(width);
}

// Lane i takes lane i ^ flip. That exchanges whole vectors, and permutes within each.
template <class T, class Flip>
UNWARP_LANE_OP Warp<T> flip_lanes(const Warp<T>& value, const Flip& flip) {
  constexpr int lanes = vector_lanes<Stored<T>>;
  if constexpr (is_scalar<Flip> && lanes > 1 && !looks_up_at_once<T>) {
    const unsigned word_flip = flip % lanes * (sizeof(Stored<T>) / 4);
    const Words sources = lane_numbers<std::uint32_t>(0) ^ word_flip;
    const Warp<T> table = detached(value);
    return from_parts<Warp<T>>([&](int part) UNWARP_INLINED {
      return permute_words(table.parts[part ^ flip / lanes], sources);
    });
  } else {
    return detached(look_up(detached(value), lane_id ^ flip));
  }
}

// Lane i takes lane i + distance, modulo 32. Each vector of the result is cut from two neighbours.
template <class T, class Distance>
UNWARP_LANE_OP Warp<T> rotate_lanes(const Warp<T>& value, const Distance& distance) {
  using S = Stored<T>;
  constexpr unsigned lanes = vector_lanes<S>;
  if constexpr (is_scalar<Distance> && lanes > 1 && !looks_up_at_once<T>) {
    const unsigned whole = static_cast<unsigned>(distance) / lanes;
    const unsigned rest = static_cast<unsigned>(distance) % lanes;
    const unsigned word_shift = rest * (sizeof(S) / 4);
    const Words sources = (lane_numbers<std::uint32_t>(0) + word_shift) % vector_lanes<unsigned>;
    const auto turned = map<Warp<T>>(
        [&](Vector<S> part) UNWARP_INLINED { return permute_words(part, sources); }, value);
    return from_parts<Warp<T>>([&](int part) UNWARP_INLINED {
      return blend(low_bits(lanes) >> rest, 0, turned.parts[(part + whole) % turned.part_count],
                   turned.parts[(part + whole + 1) % turned.part_count]);
    });
  } else {
    return detached(look_up(detached(value), lane_id + distance));
  }
}

// For each lane, the participants in the bit set `lanes`.
template <class Members>
UNWARP_LANE_OP auto among(WarpMask active, const Members& members, WarpMask lanes) {
  return cast<unsigned>(members) & (active & lanes).bits;
}

// For each lane, the lanes that hold the same bits.
template <class Bits>
UNWARP_OUT_OF_LINE Warp<unsigned> equal_lanes(const Warp<Bits>& value) {
  return from_lanes<unsigned, warp_size>([&](int lane) { return (value == value[lane]).bits; });
}

template <class X>
UNWARP_LANE_OP Warp<unsigned> peers(const X& value) {
  using T = ValueOf<X>;
  return detached(equal_lanes(relabel<Unsigned<T>, T, warp_size>(value)));
}

// Lanes that name the same members usually sit together, so each run of them is folded once.
template <class T, class Combine>
UNWARP_OUT_OF_LINE Warp<T> fold_members(WarpMask active, const Warp<unsigned>& members,
                                        const Warp<T>& value, Combine combine) {
  Warp<T> result{};
  for (WarpMask left = active; left;) {
    const unsigned named = members[lowest_bit(left.bits)];
    const WarpMask askers = left & (members == named);
    if (const std::uint32_t bits = named & active.bits) {
      T total = value[lowest_bit(bits)];
      for_each_bit(bits & (bits - 1), [&](int lane) { total = combine(total, value[lane]); });
      assign(result, total, askers);
    }
    left &= ~askers;
  }
  return result;
}

}  // namespace detail

template <class X, class Lane, class Width>
UNWARP_LANE_OP detail::Warp<detail::ValueOf<X>> shuffle(detail::WarpMask active, const X& value,
                                                        const Lane& lane, const Width& width) {
  using namespace detail;
  const auto table = detached(offered(active, value));
  if constexpr (is_scalar<Lane> && is_scalar<Width>) {
    if (width == warp_size) return table[lane_operand(lane)];
  }
  const auto within_segment = lane_operand(lane) & ~segment_bits(width);
  return detached(look_up(table, segment_start(width) | within_segment));
}

// In the next three, a lane whose source lies beyond its segment keeps its own value.
template <class X, class Delta, class Width>
UNWARP_LANE_OP auto shuffle_up(detail::WarpMask active, const X& value, const Delta& delta,
                               const Width& width) {
  using namespace detail;
  const auto own = offered(active, value);
  const auto distance = lane_operand(delta);
  return select(far_from_start(distance, width), rotate_lanes(own, -distance), own);
}

template <class X, class Delta, class Width>
UNWARP_LANE_OP auto shuffle_down(detail::WarpMask active, const X& value, const Delta& delta,
                                 const Width& width) {
  using namespace detail;
  const auto own = offered(active, value);
  const auto distance = lane_operand(delta);
  return select(far_from_end(distance, width), rotate_lanes(own, distance), own);
}

// Earlier segments can be read, later ones cannot.
template <class X, class Flip, class Width>
UNWARP_LANE_OP auto shuffle_xor(detail::WarpMask active, const X& value, const Flip& lane_mask,
                                const Width& width) {
  using namespace detail;
  const auto own = offered(active, value);
  const auto flip = lane_operand(lane_mask);
  if constexpr (is_scalar<Width>) {
    if (width == warp_size) return flip_lanes(own, flip);
  }
  return select((lane_id ^ flip) <= segment_end(width), flip_lanes(own, flip), own);
}

UNWARP_LANE_OP unsigned active_lanes(detail::WarpMask active) { return active.bits; }

template <class Members>
UNWARP_LANE_OP detail::Warp<unsigned> ballot(detail::WarpMask active, const Members& members,
                                             detail::WarpMask predicate) {
  return detail::among(active, members, predicate);
}

template <class Members>
UNWARP_LANE_OP detail::WarpMask vote_any(detail::WarpMask active, const Members& members,
                                         detail::WarpMask predicate) {
  return detail::among(active, members, predicate) != 0u;
}

template <class Members>
UNWARP_LANE_OP detail::WarpMask vote_all(detail::WarpMask active, const Members& members,
                                         detail::WarpMask predicate) {
  return !vote_any(active, members, !predicate);
}

template <class Members>
UNWARP_LANE_OP detail::WarpMask vote_uniform(detail::WarpMask active, const Members& members,
                                             detail::WarpMask predicate) {
  return vote_all(active, members, predicate) | vote_all(active, members, !predicate);
}

// The participants that hold the same bits as each lane.
template <class Members, class X>
UNWARP_LANE_OP detail::Warp<unsigned> match_any(detail::WarpMask active, const Members& members,
                                                const X& value) {
  return detail::among(active, members, true) & detail::peers(value);
}

// `members` where all participants hold the same bits, else zero.
template <class Members, class X>
UNWARP_LANE_OP detail::Warp<unsigned> match_all(detail::WarpMask active, const Members& members,
                                                const X& value) {
  const auto dissenters = detail::among(active, members, true) & ~detail::peers(value);
  return select(dissenters == 0u, cast<unsigned>(members), 0u);
}

#define UNWARP_REDUCTION(name, combination)                                                   \
  template <class Members, class X>                                                           \
  UNWARP_LANE_OP auto name(detail::WarpMask active, const Members& members, const X& value) { \
    using namespace detail;                                                                   \
    using T = ValueOf<X>;                                                                     \
    static_assert(std::is_integral_v<T>);                                                     \
    return detached(fold_members(active, spilled<Warp<unsigned>>(cast<unsigned>(members)),    \
                                 spilled<Warp<T>>(value),                                     \
                                 [](T a, T b) -> T { return combination; }));                 \
  }
UNWARP_REDUCTION(reduce_add, static_cast<Unsigned<T>>(a) + b)
UNWARP_REDUCTION(reduce_min, a < b ? a : b)
UNWARP_REDUCTION(reduce_max, a > b ? a : b)
UNWARP_REDUCTION(reduce_and, (a & b))
UNWARP_REDUCTION(reduce_or, a | b)
UNWARP_REDUCTION(reduce_xor, a ^ b)
#undef UNWARP_REDUCTION

}  // namespace unwarp::lanes

#endif
