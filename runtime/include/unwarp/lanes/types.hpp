// Lanes and masks: values that differ in any way between the W threads of a gang.
#ifndef UNWARP_LANES_TYPES_HPP
#define UNWARP_LANES_TYPES_HPP

#include "native.hpp"
#include "progressions.hpp"

namespace unwarp::lanes {

// One T for each thread. Lanes of inactive threads hold any value of the type.
template <class T, int W>
struct BasicLanes {
  static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T>) && sizeof(T) <= 8);

  using Stored = detail::Stored<T>;
  using Part = detail::Vector<Stored>;
  static constexpr int part_count = W / detail::vector_lanes<Stored>;

  Part parts[part_count];

  BasicLanes() = default;

  UNWARP_LANE_OP BasicLanes(T value) {
    const Part all = detail::splat(detail::cast_scalar<Stored>(value));
    detail::repeat<part_count>([&](int part) UNWARP_INLINED { parts[part] = all; });
  }

  UNWARP_LANE_OP BasicLanes(BasicRamp<T, W> ramp) {
    using Bits = detail::Unsigned<T>;
    detail::repeat<part_count>([&](int part) UNWARP_INLINED {
      parts[part] = detail::reinterpret<Part>(detail::lane_numbers<Bits>(part) +
                                              static_cast<Bits>(ramp.first));
    });
  }

  UNWARP_LANE_OP BasicLanes(const BasicStepped<T, W>& x) {
    using Bits = detail::Unsigned<T>;
    const Bits start = detail::cast_scalar<Bits>(x[0]), distance = x.distance();
    const auto lowest = detail::lane_numbers<Bits>(0) * distance + start;
    detail::repeat<part_count>([&](int part) UNWARP_INLINED {
      parts[part] =
          detail::reinterpret<Part>(lowest + part * detail::vector_lanes<Bits> * distance);
    });
    if constexpr (BasicStepped<T, W>::is_wide) {
      if (UNWARP_LIKELY(x.is_even())) return;
      const BasicLanes exact = wrapping(x.origin, x.scale, x.first, x.step);
      detail::repeat<part_count>([&](int part) UNWARP_INLINED { parts[part] = exact.parts[part]; });
    }
  }

  // Pointers gain qualifiers or become void*, as scalar ones do.
  template <class U, detail::Require<std::is_convertible_v<U*, T> && std::is_pointer_v<T>> = 0>
  UNWARP_LANE_OP BasicLanes(const BasicLanes<U*, W>& other) {
    using Target = std::remove_cv_t<std::remove_pointer_t<T>>;
    static_assert(!std::is_class_v<Target> || std::is_same_v<Target, std::remove_cv_t<U>>,
                  "a pointer to a base class may need an offset");
    detail::repeat<part_count>([&](int part) UNWARP_INLINED { parts[part] = other.parts[part]; });
  }

  UNWARP_LANE_OP T operator[](int lane) const {
    const char* bytes = reinterpret_cast<const char*>(parts);
    return detail::cast_scalar<T>(detail::read<Stored>(bytes + lane * sizeof(Stored)));
  }

  UNWARP_LANE_OP void set(int lane, T value) {
    char* bytes = reinterpret_cast<char*>(parts);
    detail::write(bytes + lane * sizeof(Stored), detail::cast_scalar<Stored>(value));
  }

 private:
  UNWARP_OUT_OF_LINE BasicLanes wrapping(std::uint64_t origin, std::uint64_t scale,
                                         std::uint32_t first, std::uint32_t step) {
    BasicLanes result{};
    for (int lane = 0; lane < W; ++lane)
      result.set(lane, BasicStepped<T, W>(origin, scale, first, step)[lane]);
    return result;
  }
};

// A set of lanes. All operators work lane by lane, `!` and `==` too; only the conversion to bool,
// which asks whether any lane is set, looks at the whole.
template <int W>
struct BasicLanes<bool, W> {
  static constexpr std::uint32_t all_bits = detail::low_bits(W);

  std::uint32_t bits;

  BasicLanes() = default;
  UNWARP_LANE_OP BasicLanes(bool value) : bits(value ? all_bits : 0) {}

  UNWARP_LANE_OP static BasicLanes of_bits(std::uint32_t bits) {
    BasicLanes mask;
    mask.bits = bits;
    return mask;
  }

  UNWARP_LANE_OP explicit operator bool() const { return bits != 0; }
  UNWARP_LANE_OP bool is_full() const { return bits == all_bits; }
  UNWARP_LANE_OP bool operator[](int lane) const { return bits >> lane & 1; }

  UNWARP_LANE_OP void set(int lane, bool value) {
    bits = (bits & ~(1u << lane)) | static_cast<std::uint32_t>(value) << lane;
  }

  UNWARP_LANE_OP BasicLanes operator~() const { return of_bits(~bits & all_bits); }
  UNWARP_LANE_OP BasicLanes operator!() const { return ~*this; }
  UNWARP_LANE_OP BasicLanes& operator&=(BasicLanes other) { return *this = *this & other; }
  UNWARP_LANE_OP BasicLanes& operator|=(BasicLanes other) { return *this = *this | other; }
  UNWARP_LANE_OP BasicLanes& operator^=(BasicLanes other) { return *this = *this ^ other; }

  UNWARP_LANE_OP friend BasicLanes operator&(BasicLanes a, BasicLanes b) {
    return of_bits(a.bits & b.bits);
  }
  UNWARP_LANE_OP friend BasicLanes operator|(BasicLanes a, BasicLanes b) {
    return of_bits(a.bits | b.bits);
  }
  UNWARP_LANE_OP friend BasicLanes operator^(BasicLanes a, BasicLanes b) {
    return of_bits(a.bits ^ b.bits);
  }
  UNWARP_LANE_OP friend BasicLanes operator!=(BasicLanes a, BasicLanes b) { return a ^ b; }
  UNWARP_LANE_OP friend BasicLanes operator==(BasicLanes a, BasicLanes b) { return ~(a ^ b); }
};

template <int W>
using BasicMask = BasicLanes<bool, W>;

template <int W>
UNWARP_LANE_OP bool none(BasicMask<W> mask) {
  return mask.bits == 0;
}

template <int W>
UNWARP_LANE_OP int count(BasicMask<W> mask) {
  return detail::count_bits(mask.bits);
}

// What every lane holds, or where a progression starts.
template <class X>
UNWARP_LANE_OP auto first_lane(const X& x) {
  if constexpr (std::is_arithmetic_v<X>) {
    return x;
  } else {
    return x[0];
  }
}

// Drops the lanes where `condition` fails, and says whether any are left.
template <int W, class Condition>
UNWARP_LANE_OP bool narrow(BasicMask<W>& mask, const Condition& condition) {
  return static_cast<bool>(mask &= condition);
}

namespace detail {

// What an operand holds in each lane, and how many lanes it has: none, if it is a scalar.
template <class X>
struct Operand {
  using Value = X;
  static constexpr int width = 0;
};

template <class T, int W>
struct Operand<BasicLanes<T, W>> {
  using Value = T;
  static constexpr int width = W;
};

template <class T, int W>
struct Operand<BasicRamp<T, W>> : Operand<BasicLanes<T, W>> {};

template <class T, int W>
struct Operand<BasicStepped<T, W>> : Operand<BasicLanes<T, W>> {};

// Operands that may be arrays are deduced from `X&&`, since `const X&` would add a const.
template <class X>
using ValueOf = typename Operand<std::decay_t<X>>::Value;

template <class... X>
inline constexpr int width_of = (Operand<std::decay_t<X>>::width | ... | 0);

template <class X>
inline constexpr bool is_scalar = width_of<X> == 0;

template <class X>
inline constexpr bool is_ramp = std::is_same_v<std::decay_t<X>, BasicRamp<ValueOf<X>, width_of<X>>>;

template <class X>
inline constexpr bool is_stepped =
    std::is_same_v<std::decay_t<X>, BasicStepped<ValueOf<X>, width_of<X>>>;

template <class X>
inline constexpr bool is_progression = is_ramp<X> || is_stepped<X>;

// Only scalars convert to this type implicitly, so operands that differ fail to compile.
template <class... X>
using CommonValue = std::common_type_t<ValueOf<X>...>;

template <class... X>
using CommonLanes = BasicLanes<CommonValue<X...>, width_of<X...>>;

template <class... X>
using CommonStepped = BasicStepped<CommonValue<X...>, width_of<X...>>;

// Stops a parameter from taking part in deduction, so that its argument may convert.
template <class T>
using Given = typename std::enable_if<true, T>::type;

template <class X>
UNWARP_LANE_OP auto lane_of(X&& x, [[maybe_unused]] int lane) {
  if constexpr (is_scalar<X>) {
    return x;
  } else {
    return x[lane];
  }
}

// The lanes whose vector i is make(i).
template <class Result, class Make>
UNWARP_LANE_OP Result from_parts(Make make) {
  Result result;
  repeat<Result::part_count>([&](int part) UNWARP_INLINED { result.parts[part] = make(part); });
  return result;
}

// The lanes whose lane i is make(i), by a loop.
template <class T, int W, class Make>
UNWARP_LANE_OP BasicLanes<T, W> from_lanes(Make make) {
  BasicLanes<T, W> result{};
  for (int lane = 0; lane < W; ++lane) result.set(lane, make(lane));
  return result;
}

// Applies an operation to each vector of its operands.
template <class L, class Operation>
UNWARP_LANE_OP L map(Operation operation, const Given<L>& x) {
  return from_parts<L>([&](int part) UNWARP_INLINED { return operation(x.parts[part]); });
}

template <class L, class Operation>
UNWARP_LANE_OP L map(Operation operation, const Given<L>& a, const Given<L>& b) {
  return from_parts<L>([&](int part)
                           UNWARP_INLINED { return operation(a.parts[part], b.parts[part]); });
}

// The same bits as another type of the same layout.
template <class To, class From, int W>
UNWARP_LANE_OP BasicLanes<To, W> relabel(const BasicLanes<From, W>& x) {
  return from_parts<BasicLanes<To, W>>(
      [&](int part) UNWARP_INLINED { return reinterpret<Vector<Stored<To>>>(x.parts[part]); });
}

// A variable whose address reaches a slow path, or that is indexed by lane, lives in memory
// everywhere. A copy takes that fate in its place.
template <class X>
UNWARP_LANE_OP auto detached(X&& x) {
  using T = ValueOf<X>;
  if constexpr (std::is_same_v<std::decay_t<X>, BasicLanes<T, width_of<X>>> &&
                !std::is_same_v<T, bool>) {
    return relabel<T>(x);
  } else {
    return x;
  }
}

// Any operand as detached lanes.
template <class L>
UNWARP_LANE_OP L spilled(const Given<L>& x) {
  return detached(x);
}

}  // namespace detail

}  // namespace unwarp::lanes

#endif
