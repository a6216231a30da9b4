// Arithmetic, bitwise and shift operators. Inactive lanes hold garbage, so every operand is valid:
// signed integers wrap, and shift amounts clamp.
#ifndef UNWARP_LANES_ARITHMETIC_HPP
#define UNWARP_LANES_ARITHMETIC_HPP

#include "cast.hpp"

namespace unwarp::lanes {
namespace detail {

// C promotes anything narrower than an int first, and so must the caller.
template <class X>
inline constexpr bool is_number = std::is_arithmetic_v<ValueOf<X>> && sizeof(ValueOf<X>) >= 4;

template <class... X>
using RequireNumbers = Require<width_of<X...> != 0 && (is_number<X> && ...)>;

// Applies an operation to signed integers as if they were unsigned.
template <class L, class Operation>
UNWARP_LANE_OP L map_wrapping(Operation operation, const Given<L>& a, const Given<L>& b) {
  using S = typename L::Stored;
  using V = Vector<std::conditional_t<std::is_integral_v<S>, Unsigned<S>, S>>;
  return from_parts<L>([&](int part) UNWARP_INLINED {
    return reinterpret<typename L::Part>(
        operation(reinterpret<V>(a.parts[part]), reinterpret<V>(b.parts[part])));
  });
}

template <class T, int W>
UNWARP_LANE_OP BasicRamp<T, W> advance(BasicRamp<T, W> ramp, T distance) {
  return {static_cast<T>(static_cast<Unsigned<T>>(ramp.first) + distance)};
}

// Whether a sum or a difference is still a progression. Wide ones may wrap in different places.
template <class A, class B>
inline constexpr bool adds_evenly =
    (is_progression<A> && is_scalar<B>) || (is_scalar<A> && is_progression<B>) ||
    (is_progression<A> && is_progression<B> && sizeof(ValueOf<A>) == 4);

// a + sign * b
template <class A, class B>
UNWARP_LANE_OP CommonStepped<A, B> add_evenly(const A& a, const B& b, std::uint64_t sign) {
  using Result = CommonStepped<A, B>;
  if constexpr (is_scalar<B>) {
    return Result(a).plus(sign * b);
  } else if constexpr (is_scalar<A>) {
    return Result(b).times(sign).plus(a);
  } else {
    const Result left = a, right = Result(b).times(sign);
    return {0, 1, left.first + right.first, left.step + right.step};
  }
}

// Shift amounts as unsigned lanes of T's size.
template <class T, int W, class Amounts>
UNWARP_LANE_OP BasicLanes<Unsigned<T>, W> shift_amounts(const Amounts& amounts) {
  static_assert(sizeof(ValueOf<Amounts>) == 4, "a shift amount is an int or an unsigned");
  return cast<Unsigned<T>>(cast<std::uint32_t>(amounts));
}

}  // namespace detail

// The remainders of a ramp that starts at a multiple of its width, by another such multiple.
template <class X>
UNWARP_LANE_OP BasicRamp<unsigned, detail::width_of<X>> aligned_remainder(const X& x,
                                                                          unsigned divisor) {
  return {static_cast<unsigned>(static_cast<detail::Unsigned<detail::ValueOf<X>>>(x[0]) % divisor)};
}

template <class A, class B, detail::RequireNumbers<A, B> = 0>
UNWARP_LANE_OP auto operator+(const A& a, const B& b) {
  using T = detail::CommonValue<A, B>;
  if constexpr (detail::is_ramp<A> && detail::is_scalar<B>) {
    return detail::advance<T>(a, b);
  } else if constexpr (detail::is_scalar<A> && detail::is_ramp<B>) {
    return detail::advance<T>(b, a);
  } else if constexpr (detail::adds_evenly<A, B>) {
    return detail::add_evenly(a, b, 1);
  } else {
    const auto add = [](auto x, auto y) UNWARP_INLINED { return x + y; };
    return detail::map_wrapping<detail::CommonLanes<A, B>>(add, a, b);
  }
}

template <class A, class B, detail::RequireNumbers<A, B> = 0>
UNWARP_LANE_OP auto operator-(const A& a, const B& b) {
  using T = detail::CommonValue<A, B>;
  if constexpr (detail::is_ramp<A> && detail::is_scalar<B>) {
    return detail::advance<T>(a, detail::negate_wrapping<T>(b));
  } else if constexpr (detail::is_ramp<A> && detail::is_ramp<B>) {
    return (a - b.first).first;
  } else if constexpr (detail::adds_evenly<A, B>) {
    return detail::add_evenly(a, b, -1);
  } else {
    const auto subtract = [](auto x, auto y) UNWARP_INLINED { return x - y; };
    return detail::map_wrapping<detail::CommonLanes<A, B>>(subtract, a, b);
  }
}

template <class A, class B, detail::RequireNumbers<A, B> = 0>
UNWARP_LANE_OP auto operator*(const A& a, const B& b) {
  if constexpr (detail::is_progression<A> && detail::is_scalar<B>) {
    return detail::CommonStepped<A, B>(a).times(b);
  } else if constexpr (detail::is_scalar<A> && detail::is_progression<B>) {
    return detail::CommonStepped<A, B>(b).times(a);
  } else {
    const auto multiply = [](auto x, auto y) UNWARP_INLINED { return x * y; };
    return detail::map_wrapping<detail::CommonLanes<A, B>>(multiply, a, b);
  }
}

#define UNWARP_OPERATOR(op)                                                      \
  template <class A, class B, detail::RequireNumbers<A, B> = 0>                  \
  UNWARP_LANE_OP auto operator op(const A& a, const B& b) {                      \
    const auto operation = [](auto x, auto y) UNWARP_INLINED { return x op y; }; \
    return detail::map_wrapping<detail::CommonLanes<A, B>>(operation, a, b);     \
  }
UNWARP_OPERATOR(&)
UNWARP_OPERATOR(|)
UNWARP_OPERATOR(^)
#undef UNWARP_OPERATOR

template <class X, detail::RequireNumbers<X> = 0>
UNWARP_LANE_OP auto operator-(const X& x) {
  const auto negate = [](auto value, auto) UNWARP_INLINED { return -value; };
  return detail::map_wrapping<detail::CommonLanes<X>>(negate, x, x);
}

template <class X, detail::RequireNumbers<X> = 0>
UNWARP_LANE_OP auto operator~(const X& x) {
  return detail::map<detail::CommonLanes<X>>([](auto value) UNWARP_INLINED { return ~value; }, x);
}

template <class A, class B, detail::RequireNumbers<A, B> = 0>
UNWARP_LANE_OP auto operator<<(const A& a, const B& b) {
  using T = detail::ValueOf<A>;
  using Result = BasicLanes<T, detail::width_of<A, B>>;
  [[maybe_unused]] const Result& value = a;
  if constexpr (detail::is_progression<A> && detail::is_scalar<B>) {
    return a * shift_left(T{1}, b);
  } else if constexpr (detail::is_scalar<B>) {
    using Bits = detail::Unsigned<T>;
    const unsigned amount = b;
    const Bits kept = amount < detail::bit_count<T> ? ~Bits{} : 0;
    const auto shift = [&](auto x, auto)
                           UNWARP_INLINED { return x << amount % detail::bit_count<T> & kept; };
    return detail::map_wrapping<Result>(shift, value, value);
  } else {
    const auto amounts = detail::shift_amounts<T, detail::width_of<B>>(b);
    return detail::from_parts<Result>([&](int part) UNWARP_INLINED {
      return detail::shift_each_left(value.parts[part], amounts.parts[part]);
    });
  }
}

template <class A, class B, detail::RequireNumbers<A, B> = 0>
UNWARP_LANE_OP auto operator>>(const A& a, const B& b) {
  using T = detail::ValueOf<A>;
  using Result = BasicLanes<T, detail::width_of<A, B>>;
  const Result& value = a;
  if constexpr (detail::is_scalar<B>) {
    using S = detail::Stored<T>;
    const bool fits = static_cast<unsigned>(b) < detail::bit_count<T>;
    const int amount = fits ? b : detail::bit_count<T> - 1;
    const S kept = fits || std::is_signed_v<T> ? ~S{} : 0;
    return detail::map<Result>([&](auto x) UNWARP_INLINED { return x >> amount & kept; }, value);
  } else {
    const auto amounts = detail::shift_amounts<T, detail::width_of<B>>(b);
    return detail::from_parts<Result>([&](int part) UNWARP_INLINED {
      return detail::shift_each_right(value.parts[part], amounts.parts[part]);
    });
  }
}

#define UNWARP_COMPOUND_ASSIGNMENT(op)                                    \
  template <class A, class B, detail::Require<!detail::is_scalar<A>> = 0, \
            detail::RequireNumbers<A, B> = 0>                             \
  UNWARP_LANE_OP A& operator op## = (A & a, const B& b) {                 \
    return a = a op b;                                                    \
  }
UNWARP_COMPOUND_ASSIGNMENT(+)
UNWARP_COMPOUND_ASSIGNMENT(-)
UNWARP_COMPOUND_ASSIGNMENT(*)
UNWARP_COMPOUND_ASSIGNMENT(/)
UNWARP_COMPOUND_ASSIGNMENT(%)
UNWARP_COMPOUND_ASSIGNMENT(&)
UNWARP_COMPOUND_ASSIGNMENT(|)
UNWARP_COMPOUND_ASSIGNMENT(^)
UNWARP_COMPOUND_ASSIGNMENT(<<)
UNWARP_COMPOUND_ASSIGNMENT(>>)
#undef UNWARP_COMPOUND_ASSIGNMENT

}  // namespace unwarp::lanes

#endif
