// Applies a maths function to a gang, or to one value.
//
// A function is a struct. Its `common` takes native vectors, and returns either the result or an
// Attempt. Active lanes where the attempt fails get their result from `careful`, which is another
// vector form, or else from the C library. So no lane's result depends on the other lanes.
#ifndef UNWARP_LANES_MATH_EVALUATE_HPP
#define UNWARP_LANES_MATH_EVALUATE_HPP

#include "floats.hpp"

namespace unwarp::lanes::maths {

#if defined(UNWARP_PLAIN_LANES) || defined(UNWARP_LIBM_MATH)
inline constexpr bool uses_libm = true;
#else
inline constexpr bool uses_libm = false;
#endif

// Lets the compiler merge equal calls, and move them out of loops.
#if defined(__GNUC__)
#define UNWARP_READS_ONLY __attribute__((pure))
#define UNWARP_COMPUTES_ONLY __attribute__((const))
#else
#define UNWARP_READS_ONLY
#define UNWARP_COMPUTES_ONLY
#endif

// Names a function's scalar forms: `name` for doubles, and with an f for floats.
#define UNWARP_SCALAR_FORMS(name)      \
  template <class T, class... Rest>    \
  static T scalar(T x, Rest... rest) { \
    if constexpr (sizeof(T) == 4) {    \
      return name##f(x, rest...);      \
    } else {                           \
      return name(x, rest...);         \
    }                                  \
  }

template <class V>
struct Attempt {
  V value;
  Condition<V> holds;
};

template <class V>
UNWARP_LANE_OP V value_of(V result) {
  return result;
}
template <class V>
UNWARP_LANE_OP V value_of(Attempt<V> attempt) {
  return attempt.value;
}

// One bit for each lane.
template <class V>
UNWARP_LANE_OP std::uint32_t failures_of(V) {
  return 0;
}
template <class V>
UNWARP_LANE_OP std::uint32_t failures_of(Attempt<V> attempt) {
  return gather_bits(BitsOf<V>(attempt.holds)) ^ low_bits(vector_lanes<ElementOf<V>>);
}

template <class F, class V, class... Rest>
UNWARP_LANE_OP auto recompute(int, std::uint32_t lanes, V result, Rest... x)
    -> decltype(F::careful(x...)) {
  return blend(lanes, 0, F::careful(x...), result);
}

template <class F, class V, class... Rest>
UNWARP_LANE_OP V recompute(long, std::uint32_t lanes, V result, Rest... x) {
  for (; lanes != 0; lanes &= lanes - 1) {
    result[lowest_bit(lanes)] = F::scalar(x[lowest_bit(lanes)]...);
  }
  return result;
}

template <class F, class V, class... Rest>
UNWARP_READS_ONLY UNWARP_OUT_OF_LINE V repaired(std::uint32_t lanes, V result, Rest... x) {
  return recompute<F>(0, lanes, result, x...);
}

template <class F, class L, class... Rest>
UNWARP_LANE_OP void repair(std::uint32_t failed, L& result, const Rest&... x) {
  constexpr int step = vector_lanes<typename L::Stored>;
  repeat<L::part_count>([&](int part) UNWARP_INLINED {
    if (const std::uint32_t lanes = failed >> part * step & low_bits(step)) {
      result.parts[part] = repaired<F>(lanes, result.parts[part], x.parts[part]...);
    }
  });
}

// The base of functions that take fewer steps than saving the caller's vectors around a call would.
struct Short {};

template <class F, class L>
inline constexpr bool is_inlined = !uses_libm && std::is_base_of_v<Short, F> && L::part_count <= 2;

// Idle lanes may hold subnormal numbers, on which some processors take a hundred times longer.
template <class T, int W>
UNWARP_LANE_OP Vector<T> vector_or_ones(const BasicLanes<T, W>& x, int part, std::uint32_t active) {
  if (UNWARP_LIKELY(active == low_bits(W))) return x.parts[part];
  return blend(active >> part * vector_lanes<T>, 0, x.parts[part], splat(T{1}));
}

template <class F, class L, class... Rest>
UNWARP_LANE_OP L evaluate_gang(std::uint32_t active, const Rest&... x) {
  L result;
  if constexpr (uses_libm) {
    result = L{};
    for_each_bit(active, [&](int lane) { result.set(lane, F::scalar(x[lane]...)); });
  } else {
    std::uint32_t failed = 0;
    const auto try_part = [&](int part) UNWARP_INLINED {
      const auto attempt = F::common(vector_or_ones(x, part, active)...);
      result.parts[part] = value_of(attempt);
      failed |= failures_of(attempt) << part * vector_lanes<typename L::Stored>;
    };
    if constexpr (is_inlined<F, L>) {
      repeat<L::part_count>(try_part);
    } else {
      for (int part = 0; part < L::part_count; ++part) try_part(part);
    }
    if (!UNWARP_LIKELY((failed & active) == 0)) repair<F>(failed & active, result, x...);
  }
  return result;
}

// Compiled once a file, however many calls there are.
template <class F, class L, class... Rest>
UNWARP_READS_ONLY UNWARP_OUT_OF_LINE L call_on_gang(std::uint32_t active, const Rest&... x) {
  return evaluate_gang<F, L>(active, x...);
}

// A value that all threads share takes the same steps as a lane, and so gets the same bits.
template <class F, class T, class... Rest>
UNWARP_COMPUTES_ONLY UNWARP_OUT_OF_LINE T evaluate_one(Rest... x) {
  const auto attempt = F::common(splat(x)...);
  if (UNWARP_LIKELY(failures_of(attempt) == 0)) return value_of(attempt)[0];
  return repaired<F>(1, value_of(attempt), splat(x)...)[0];
}

// Scalars need no mask.
template <int W>
UNWARP_LANE_OP std::uint32_t active_bits(BasicMask<W> active) {
  return active.bits;
}
UNWARP_LANE_OP std::uint32_t active_bits() { return 1; }

template <class F, class... X>
UNWARP_LANE_OP auto evaluate([[maybe_unused]] std::uint32_t active, const X&... x) {
  static_assert(std::is_floating_point_v<CommonValue<X...>>);
  if constexpr (width_of<X...> != 0) {
    using L = CommonLanes<X...>;
    if constexpr (is_inlined<F, L>)
      return evaluate_gang<F, L>(active, spilled<L>(x)...);
    else
      return detached(call_on_gang<F, L>(active, spilled<L>(x)...));
  } else if constexpr (uses_libm) {
    return F::scalar(x...);
  } else {
    return evaluate_one<F, CommonValue<X...>>(x...);
  }
}

}  // namespace unwarp::lanes::maths

// These define simd::name(x, active) and simd::name(x, y, active). The mask is left out if no
// argument varies.
#define UNWARP_FUNCTION_OF_ONE(name, Function)                                 \
  template <class X, class... Active>                                          \
  UNWARP_LANE_OP auto name(const X& x, Active... active) {                     \
    return maths::evaluate<maths::Function>(maths::active_bits(active...), x); \
  }
#define UNWARP_FUNCTION_OF_TWO(name, Function)                                    \
  template <class X, class Y, class... Active>                                    \
  UNWARP_LANE_OP auto name(const X& x, const Y& y, Active... active) {            \
    return maths::evaluate<maths::Function>(maths::active_bits(active...), x, y); \
  }

#endif
