// Choosing between values, lane by lane.
#ifndef UNWARP_LANES_CHOICE_HPP
#define UNWARP_LANES_CHOICE_HPP

#include "types.hpp"

namespace unwarp::lanes {
namespace detail {

// A mask that also has the conditions that a comparison gave, one for each vector. A choice by
// those need not wait for the bits to be gathered. The compiler drops whichever form goes unused.
template <class Bits, int W>
struct Comparison : BasicMask<W> {
  VectorMask<Bits> parts[BasicLanes<Bits, W>::part_count];

  Comparison() = default;

#if !defined(UNWARP_PLAIN_LANES)
  UNWARP_LANE_OP Comparison(BasicMask<W> mask) : BasicMask<W>(mask) {
    repeat<BasicLanes<Bits, W>::part_count>(
        [&](int part) UNWARP_INLINED { parts[part] = condition_of<Bits>(mask.bits, part); });
  }
#endif

  // These would change the bits alone.
  void operator&=(BasicMask<W>) = delete;
  void operator|=(BasicMask<W>) = delete;
};

template <class Bits, int W>
struct Operand<Comparison<Bits, W>> : Operand<BasicMask<W>> {};

// The type of a comparison's vectors, or void for any other operand.
template <class X>
struct VectorsOf {
  using Type = void;
};

template <class Bits, int W>
struct VectorsOf<Comparison<Bits, W>> {
  using Type = Bits;
};

template <class X>
inline constexpr bool is_comparison = !std::is_void_v<typename VectorsOf<X>::Type>;

#if !defined(UNWARP_PLAIN_LANES)

// The comparison whose condition i is make(i).
template <class Bits, int W, class Make>
UNWARP_LANE_OP Comparison<Bits, W> comparison(BasicMask<W> mask, Make make) {
  Comparison<Bits, W> result;
  result.bits = mask.bits;
  repeat<BasicLanes<Bits, W>::part_count>([&](int part)
                                              UNWARP_INLINED { result.parts[part] = make(part); });
  return result;
}

template <class Bits, int W, class X>
UNWARP_LANE_OP VectorMask<Bits> condition_part(const X& condition, int part) {
  if constexpr (std::is_same_v<typename VectorsOf<X>::Type, Bits>) {
    return condition.parts[part];
  } else {
    return condition_of<Bits>(BasicMask<W>(condition).bits, part);
  }
}

#define UNWARP_LOGICAL_OPERATOR(op)                                                    \
  template <class A, class B, Require<is_comparison<A> || is_comparison<B>> = 0>       \
  UNWARP_LANE_OP auto operator op(const A& a, const B& b) {                            \
    using Bits = typename VectorsOf<std::conditional_t<is_comparison<B>, B, A>>::Type; \
    constexpr int W = width_of<A, B>;                                                  \
    const auto combine = [&](int part) UNWARP_INLINED {                                \
      return condition_part<Bits, W>(a, part) op condition_part<Bits, W>(b, part);     \
    };                                                                                 \
    return comparison<Bits>(BasicMask<W>(a) op BasicMask<W>(b), combine);              \
  }
UNWARP_LOGICAL_OPERATOR(&)
UNWARP_LOGICAL_OPERATOR(|)
#undef UNWARP_LOGICAL_OPERATOR

template <class Bits, int W>
UNWARP_LANE_OP Comparison<Bits, W> operator!(const Comparison<Bits, W>& x) {
  return comparison<Bits>(~x, [&](int part) UNWARP_INLINED { return ~x.parts[part]; });
}

#endif

}  // namespace detail

// The mask of a loop that only its condition narrows, by comparing Ts. It stays in the form that
// comparisons give, since a round trip through its bits would hold up every turn.
#if defined(UNWARP_PLAIN_LANES)
template <class T, int W>
using BasicLoopMask = BasicMask<W>;
#else
template <class T, int W>
using BasicLoopMask = detail::Comparison<detail::Unsigned<T>, W>;

template <class Bits, int W, class Condition>
UNWARP_LANE_OP bool narrow(detail::Comparison<Bits, W>& mask, const Condition& condition) {
  using namespace detail;
  VectorMask<Bits> left{};
  mask.bits = 0;
  repeat<BasicLanes<Bits, W>::part_count>([&](int part) UNWARP_INLINED {
    mask.parts[part] = mask.parts[part] & condition_part<Bits, W>(condition, part);
    mask.bits |= gather_bits(mask.parts[part]) << part * vector_lanes<Bits>;
    left = left | mask.parts[part];
  });
  return gather_bits(left) != 0;
}
#endif

// Lane by lane, `mask ? a : b`.
template <class M, class A, class B,
          detail::Require<!detail::is_scalar<M> && std::is_same_v<detail::ValueOf<M>, bool>> = 0>
UNWARP_LANE_OP auto select(const M& mask, A&& a, B&& b) {
  using T = detail::CommonValue<A, B>;
  using Result = BasicLanes<T, detail::width_of<M>>;
  const Result& chosen = a;
  const Result& otherwise = b;
  if constexpr (std::is_same_v<T, bool>) {
    return Result::of_bits((mask.bits & chosen.bits) | (~mask.bits & otherwise.bits));
  } else {
    return detail::from_parts<Result>([&](int part) UNWARP_INLINED {
      if constexpr (std::is_same_v<typename detail::VectorsOf<M>::Type, detail::Unsigned<T>>) {
        return detail::blend_by(mask.parts[part], chosen.parts[part], otherwise.parts[part]);
      } else {
        return detail::blend(mask.bits, part, chosen.parts[part], otherwise.parts[part]);
      }
    });
  }
}

// Assigns to the lanes in `mask` and keeps the others.
template <class T, int W, class M>
UNWARP_LANE_OP void assign(BasicLanes<T, W>& target, const detail::Given<BasicLanes<T, W>>& value,
                           const M& mask) {
  target = select(mask, value, target);
}

}  // namespace unwarp::lanes

#endif
