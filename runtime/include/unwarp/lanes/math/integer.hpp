// The integer intrinsics. Their scalar namesakes in cuda/integer.hpp define them.
#ifndef UNWARP_LANES_MATH_INTEGER_HPP
#define UNWARP_LANES_MATH_INTEGER_HPP

#include "../division.hpp"
#include "instructions.hpp"

namespace unwarp::lanes::maths {

// Applies an operation to each vector of operands of one size, as unsigned numbers.
template <class Result, class Operation, class... X>
UNWARP_LANE_OP auto map_bits(Operation operation, const X&... x) {
  using Bits = Unsigned<CommonValue<X...>>;
  using L = BasicLanes<Bits, width_of<X...>>;
  const auto apply = [&](const auto&... operands) UNWARP_INLINED {
    return from_parts<L>([&](int part)
                             UNWARP_INLINED { return operation(operands.parts[part]...); });
  };
  return cast<Result>(apply(L(cast<Bits>(x))...));
}

// Runs of `length` ones and `length` zeros in turn, with ones lowest.
template <class V>
constexpr ElementOf<V> stripes(int length) {
  return ~ElementOf<V>{} / ((ElementOf<V>{1} << length) + 1);
}

template <class V>
UNWARP_LANE_OP V ones_in(V x) {
  x -= x >> 1 & stripes<V>(1);
  x = (x & stripes<V>(2)) + (x >> 2 & stripes<V>(2));
  x = (x + (x >> 4)) & stripes<V>(4);
  x += x >> 8;
  x += x >> 16;
  if constexpr (!is_single<V>) x += x >> 32;
  return x & 127;
}

template <class V>
inline constexpr int halvings = is_single<V> ? 5 : 6;

template <class V>
UNWARP_LANE_OP V high_product(V a, V b) {
  if constexpr (std::is_arithmetic_v<V>) {
    return static_cast<V>(std::uint64_t{a} * b >> 32);
  } else {
    using Pairs = Vector<std::uint64_t>;
    const Pairs even = multiply_low_halves(Pairs(a), Pairs(b));
    const Pairs odd = multiply_low_halves(Pairs(a) >> 32, Pairs(b) >> 32);
    return V(even >> 32 | (odd & 0xffffffff00000000));
  }
}

}  // namespace unwarp::lanes::maths

namespace unwarp::lanes::simd {

template <class X>
UNWARP_LANE_OP auto popc(const X& x) {
  return maths::map_bits<int>([](auto v) UNWARP_INLINED { return maths::ones_in(v); }, x);
}

template <class X>
UNWARP_LANE_OP auto clz(const X& x) {
  const auto count = [](auto v) UNWARP_INLINED {
    detail::repeat<maths::halvings<decltype(v)>>([&](int step)
                                                     UNWARP_INLINED { v |= v >> (1 << step); });
    return maths::ones_in(~v);
  };
  return maths::map_bits<int>(count, x);
}

template <class X>
UNWARP_LANE_OP auto ffs(const X& x) {
  const auto find = [](auto v) UNWARP_INLINED { return v == 0 ? v : maths::ones_in(v ^ (v - 1)); };
  return maths::map_bits<int>(find, x);
}

template <class X>
UNWARP_LANE_OP auto brev(const X& x) {
  const auto reverse = [](auto v) UNWARP_INLINED {
    using V = decltype(v);
    detail::repeat<maths::halvings<V>>([&](int step) UNWARP_INLINED {
      const int length = 1 << step;
      v = (v & maths::stripes<V>(length)) << length | (v >> length & maths::stripes<V>(length));
    });
    return v;
  };
  return maths::map_bits<detail::ValueOf<X>>(reverse, x);
}

// These three are signed or unsigned as their first operand is.
template <class A, class B>
UNWARP_LANE_OP auto mul24(const A& a, const B& b) {
  using L = detail::CommonLanes<A, B>;
  return (L(a) << 8 >> 8) * (L(b) << 8 >> 8);
}

template <class A, class B>
UNWARP_LANE_OP auto mulhi(const A& a, const B& b) {
  const auto multiply = [](auto x, auto y) UNWARP_INLINED {
    // As unsigned, a negative factor is too large by 2^32.
    auto high = maths::high_product(x, y);
    if constexpr (std::is_signed_v<detail::ValueOf<A>>) high -= (-(x >> 31) & y) + (-(y >> 31) & x);
    return high;
  };
  return maths::map_bits<detail::ValueOf<A>>(multiply, a, b);
}

template <class A, class B, class Sum>
UNWARP_LANE_OP auto sad(const A& a, const B& b, const Sum& sum) {
  using L = BasicLanes<detail::ValueOf<A>, detail::width_of<A, B, Sum>>;
  const L larger =
      detail::map<L>([](auto x, auto y) UNWARP_INLINED { return x > y ? x : y; }, a, b);
  const L smaller =
      detail::map<L>([](auto x, auto y) UNWARP_INLINED { return x < y ? x : y; }, a, b);
  return cast<unsigned>(larger - smaller) + sum;
}

template <class Low, class High, class Selectors>
UNWARP_LANE_OP auto byte_perm(const Low& low, const High& high, const Selectors& selectors) {
  const auto pick = [](auto first, auto second, auto choices) UNWARP_INLINED {
    decltype(first) result{};
    detail::repeat<4>([&](int place) UNWARP_INLINED {
      const auto choice = choices >> 4 * place;
      result |= (((choice & 4) == 0 ? first : second) >> ((choice & 3) << 3) & 0xff) << 8 * place;
    });
    return result;
  };
  return maths::map_bits<unsigned>(pick, low, high, selectors);
}

// A shift by 32 gives zero, as on a GPU.
#define UNWARP_FUNNEL_SHIFT(name, limited, result)                                 \
  template <class Low, class High, class Shift>                                    \
  UNWARP_LANE_OP auto name(const Low& low, const High& high, const Shift& shift) { \
    const auto funnel = [](auto lower, auto upper, auto by) UNWARP_INLINED {       \
      using detail::shift_each_left, detail::shift_each_right;                     \
      by = limited;                                                                \
      return result;                                                               \
    };                                                                             \
    return maths::map_bits<unsigned>(funnel, low, high, shift);                    \
  }
#define UNWARP_FUNNEL_SHIFTS(suffix, limited)                                        \
  UNWARP_FUNNEL_SHIFT(funnelshift_l##suffix, limited,                                \
                      shift_each_left(upper, by) | shift_each_right(lower, 32 - by)) \
  UNWARP_FUNNEL_SHIFT(funnelshift_r##suffix, limited,                                \
                      shift_each_right(lower, by) | shift_each_left(upper, 32 - by))
UNWARP_FUNNEL_SHIFTS(, by & 31)
UNWARP_FUNNEL_SHIFTS(c, by < 32 ? by : detail::splat(32u))
#undef UNWARP_FUNNEL_SHIFTS
#undef UNWARP_FUNNEL_SHIFT

}  // namespace unwarp::lanes::simd

#endif
