// Comparisons of numbers and pointers. Each gives a mask.
#ifndef UNWARP_LANES_COMPARE_HPP
#define UNWARP_LANES_COMPARE_HPP

#include "choice.hpp"

namespace unwarp::lanes {
namespace detail {

// The bits of a comparison between two vectors of S.
template <class S, class Condition>
UNWARP_LANE_OP std::uint32_t condition_bits(Condition condition) {
#if defined(UNWARP_PLAIN_LANES)
  return condition;
#else
  return gather_bits(reinterpret<Vector<Unsigned<S>>>(condition));
#endif
}

template <class Test, class V>
UNWARP_LANE_OP auto test_part(Test test, V a, V b) {
#if defined(UNWARP_AVX512_LANES)
  return test(ComparedToBits<V>{a}, ComparedToBits<V>{b});
#else
  return reinterpret<Vector<Unsigned<ElementOf<V>>>>(test(a, b));
#endif
}

template <class Test, class V>
UNWARP_LANE_OP std::uint32_t test_bits(Test test, V a, V b) {
#if defined(UNWARP_AVX512_LANES)
  return test_part(test, a, b);
#else
  return condition_bits<ElementOf<V>>(test(a, b));
#endif
}

template <class T, int W, class Test>
UNWARP_LANE_OP auto compare(Test test, const Given<BasicLanes<T, W>>& a,
                            const Given<BasicLanes<T, W>>& b) {
  using S = Stored<T>;
  std::uint32_t bits = 0;
  repeat<BasicLanes<T, W>::part_count>([&](int part) UNWARP_INLINED {
    bits |= test_bits(test, a.parts[part], b.parts[part]) << part * vector_lanes<S>;
  });
#if defined(UNWARP_PLAIN_LANES)
  return BasicMask<W>::of_bits(bits);
#else
  return comparison<Unsigned<T>>(BasicMask<W>::of_bits(bits), [&](int part) UNWARP_INLINED {
    return test_part(test, a.parts[part], b.parts[part]);
  });
#endif
}

// Whether `first` + 0 to `first` + `span` all fit in a T.
template <class T>
UNWARP_LANE_OP bool has_room(T first, int span) {
  return first <= std::numeric_limits<T>::max() - static_cast<T>(span);
}

// The lanes i for which first + i < bound, were nothing to wrap.
template <int W, class T>
UNWARP_LANE_OP std::uint32_t bits_below(T first, T bound) {
  if (first >= bound) return 0;
  const auto distance = static_cast<Unsigned<T>>(bound) - static_cast<Unsigned<T>>(first);
  return UNWARP_LIKELY(distance >= W) ? low_bits(W) : low_bits(static_cast<unsigned>(distance));
}

template <class T, int W>
UNWARP_LANE_OP BasicMask<W> ramp_below(BasicRamp<T, W> ramp, T bound) {
  using Limits = std::numeric_limits<T>;
  std::uint32_t bits = bits_below<W>(ramp.first, bound);
  if (!UNWARP_LIKELY(has_room(ramp.first, W - 1))) {
    const int wrapped_lane = static_cast<int>(Limits::max() - ramp.first) + 1;
    bits |= bits_below<W>(Limits::min(), bound) << wrapped_lane & low_bits(W);
  }
  return BasicMask<W>::of_bits(bits);
}

template <class T, int W>
UNWARP_LANE_OP BasicMask<W> ramp_at_most(BasicRamp<T, W> ramp, T bound) {
  if (bound == std::numeric_limits<T>::max()) return true;
  return ramp_below<T>(ramp, bound + 1);
}

template <class T, int W>
UNWARP_LANE_OP BasicMask<W> ramp_equal(BasicRamp<T, W> ramp, T value) {
  const auto lane = static_cast<Unsigned<T>>(value) - static_cast<Unsigned<T>>(ramp.first);
  return BasicMask<W>::of_bits(lane < W ? 1u << lane : 0);
}

// For an ordering. Unless it wraps, a progression is on one side of the bound if both its ends are.
template <class T, int W, class Test>
UNWARP_LANE_OP BasicMask<W> compare_ends(Test test, const BasicStepped<T, W>& x, Given<T> bound) {
  using S = Stored<T>;
  using Signed = std::make_signed_t<S>;
  const S start = cast_scalar<S>(x[0]), limit = cast_scalar<S>(bound);
  const auto distance = static_cast<Signed>(x.distance());
  const S end = static_cast<S>(static_cast<Unsigned<T>>(start) + (W - 1) * x.distance());
  const bool is_short = distance >= 0 && distance <= std::numeric_limits<Signed>::max() / W;
  if (UNWARP_LIKELY(x.is_even() && is_short && start <= end &&
                    test(start, limit) == test(end, limit)))
    return test(start, limit);
  return compare<T, W>(test, x, bound);
}

template <class A, class B>
using RequireComparable = Require<width_of<A, B> != 0 && !std::is_same_v<ValueOf<A>, bool>>;

}  // namespace detail

// A progression against a scalar seldom needs vectors.
#define UNWARP_COMPARISON(op, is_ordering, ramp_on_left, ramp_on_right)                      \
  template <class A, class B, detail::RequireComparable<A, B> = 0>                           \
  UNWARP_LANE_OP auto operator op(A&& a, B&& b) {                                            \
    using T = detail::CommonValue<A, B>;                                                     \
    [[maybe_unused]] const auto test = [](auto x, auto y) UNWARP_INLINED { return x op y; }; \
    if constexpr (detail::is_ramp<A> && detail::is_scalar<B>) {                              \
      return ramp_on_left<T>(a, b);                                                          \
    } else if constexpr (detail::is_scalar<A> && detail::is_ramp<B>) {                       \
      return ramp_on_right<T>(b, a);                                                         \
    } else if constexpr (is_ordering && detail::is_stepped<A> && detail::is_scalar<B>) {     \
      return detail::compare_ends(test, a, b);                                               \
    } else {                                                                                 \
      return detail::compare<T, detail::width_of<A, B>>(test, a, b);                         \
    }                                                                                        \
  }
UNWARP_COMPARISON(==, false, detail::ramp_equal, detail::ramp_equal)
UNWARP_COMPARISON(!=, false, ~detail::ramp_equal, ~detail::ramp_equal)
UNWARP_COMPARISON(<, true, detail::ramp_below, ~detail::ramp_at_most)
UNWARP_COMPARISON(<=, true, detail::ramp_at_most, ~detail::ramp_below)
UNWARP_COMPARISON(>, true, ~detail::ramp_at_most, detail::ramp_below)
UNWARP_COMPARISON(>=, true, ~detail::ramp_below, detail::ramp_at_most)
#undef UNWARP_COMPARISON

}  // namespace unwarp::lanes

#endif
