// Choosing between values, lane by lane.
#ifndef UNWARP_LANES_CHOICE_HPP
#define UNWARP_LANES_CHOICE_HPP

#include "types.hpp"

namespace unwarp::lanes {
namespace detail {

// A mask that also has the vectors that a comparison gave, all ones where it holds. A choice by
// those need not wait for the bits. The compiler drops whichever form goes unused.
template <class Bits, int W>
struct Comparison : BasicMask<W> {
  BasicLanes<Bits, W> vectors;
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

#if defined(UNWARP_VECTOR_CONDITIONS)

template <class Bits, int W, class X>
UNWARP_LANE_OP Vector<Bits> condition_part(const X& condition, int part) {
  if constexpr (std::is_same_v<typename VectorsOf<X>::Type, Bits>) {
    return condition.vectors.parts[part];
  } else {
    return reinterpret<Vector<Bits>>(spread_bits<Bits>(BasicMask<W>(condition).bits, part));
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
    return Comparison<Bits, W>{BasicMask<W>(a) op BasicMask<W>(b),                     \
                               from_parts<BasicLanes<Bits, W>>(combine)};              \
  }
UNWARP_LOGICAL_OPERATOR(&)
UNWARP_LOGICAL_OPERATOR(|)
#undef UNWARP_LOGICAL_OPERATOR

template <class Bits, int W>
UNWARP_LANE_OP Comparison<Bits, W> operator!(const Comparison<Bits, W>& x) {
  return {~x, map<BasicLanes<Bits, W>>([](auto part) UNWARP_INLINED { return ~part; }, x.vectors)};
}

#endif

}  // namespace detail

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
        return detail::blend_by(mask.vectors.parts[part], chosen.parts[part],
                                otherwise.parts[part]);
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
