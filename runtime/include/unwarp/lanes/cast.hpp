// Conversions between types, for scalars and lanes alike.
#ifndef UNWARP_LANES_CAST_HPP
#define UNWARP_LANES_CAST_HPP

#include "compare.hpp"

namespace unwarp::lanes {
namespace detail {

template <class To, class From, int W>
UNWARP_OUT_OF_LINE BasicLanes<To, W> cast_each(const BasicLanes<From, W>& x) {
  return from_lanes<To, W>([&](int lane) { return cast_scalar<To>(x[lane]); });
}

#if defined(UNWARP_PLAIN_LANES)

template <class To, class From, int W>
UNWARP_LANE_OP BasicLanes<To, W> cast_lanes(const BasicLanes<From, W>& x) {
  return cast_each<To>(x);
}

#else

#if defined(UNWARP_AVX512_LANES) || defined(UNWARP_NEON_LANES)
inline constexpr bool converts_longs = true;
#else
inline constexpr bool converts_longs = false;
#endif

template <class To, class From, int W>
UNWARP_LANE_OP BasicLanes<To, W> cast_stored(const BasicLanes<From, W>& x);

// Between floats and 64-bit integers, without an instruction for it. Most such numbers fit an int.
template <class To, class From, int W>
UNWARP_OUT_OF_LINE BasicLanes<To, W> cast_by_way_of_int(const BasicLanes<From, W>& x) {
  constexpr auto largest = static_cast<From>(1 << 30);
  constexpr From smallest = std::is_signed_v<To> && std::is_signed_v<From> ? -largest : 0;
  if (!((x >= smallest) & (x <= largest)).is_full()) return cast_each<To>(x);
  return cast_stored<To>(cast_stored<std::int32_t>(x));
}

// Converts between two of the six stored types.
template <class To, class From, int W>
UNWARP_LANE_OP BasicLanes<To, W> cast_stored(const BasicLanes<From, W>& x) {
  using Result = BasicLanes<To, W>;
  constexpr bool integers = std::is_integral_v<To> && std::is_integral_v<From>;
  constexpr bool has_long = (std::is_integral_v<To> && sizeof(To) == 8) ||
                            (std::is_integral_v<From> && sizeof(From) == 8);
  if constexpr (std::is_same_v<To, From> || (integers && sizeof(To) == sizeof(From))) {
    return relabel<To>(x);
  } else if constexpr (has_long && !integers && !converts_longs) {
    return detached(cast_by_way_of_int<To>(detached(x)));
  } else if constexpr (sizeof(To) == sizeof(From)) {
    return from_parts<Result>([&](int part)
                                  UNWARP_INLINED { return convert(x.parts[part], Tag<To>{}); });
  } else if constexpr (integers && std::is_signed_v<To> != std::is_signed_v<From>) {
    // The source's sign decides how it is extended.
    using Bits = Unsigned<To>;
    using Like = std::conditional_t<std::is_signed_v<From>, std::make_signed_t<Bits>, Bits>;
    return relabel<To>(cast_stored<Like>(x));
  } else if constexpr (sizeof(To) > sizeof(From)) {
    return from_parts<Result>([&](int part) UNWARP_INLINED {
      return convert_half(x.parts[part / 2], part % 2, Tag<To>{});
    });
  } else if constexpr (integers && std::is_signed_v<To>) {
    return relabel<To>(cast_stored<Unsigned<To>>(relabel<Unsigned<From>>(x)));
  } else {
    return from_parts<Result>([&](int part) UNWARP_INLINED {
      return convert_pair(x.parts[2 * part], x.parts[2 * part + 1], Tag<To>{});
    });
  }
}

// Cuts each 32-bit lane down to a T, and extends it again.
template <class T, class V>
UNWARP_LANE_OP V wrap_to(V x) {
  constexpr int spare = 32 - bit_count<T>;
  if constexpr (std::is_signed_v<T>) {
    return reinterpret<V>(reinterpret<Words>(x) << spare) >> spare;
  } else {
    return x & low_bits(bit_count<T>);
  }
}

template <class To, class From, int W>
UNWARP_LANE_OP BasicLanes<To, W> cast_lanes(const BasicLanes<From, W>& x) {
  const auto wide = cast_stored<Stored<To>>(relabel<Stored<From>>(x));
  return from_parts<BasicLanes<To, W>>([&](int part) UNWARP_INLINED {
    if constexpr (sizeof(To) < 4) {
      return wrap_to<To>(wide.parts[part]);
    } else {
      return wide.parts[part];
    }
  });
}

#endif

}  // namespace detail

// C's conversion, except that floats saturate as on NVIDIA hardware (see detail::Saturation).
template <class Target, class X>
UNWARP_LANE_OP auto cast(X&& x) {
  using To = std::remove_cv_t<Target>;
  using From = detail::ValueOf<X>;
  constexpr int W = detail::width_of<X>;
  if constexpr (detail::is_scalar<X>) {
    return detail::cast_scalar<To, From>(x);
  } else if constexpr (detail::is_ramp<X> && std::is_integral_v<To> && sizeof(To) >= 4 &&
                       sizeof(To) <= sizeof(From)) {
    return BasicRamp<To, W>{static_cast<To>(x.first)};
  } else if constexpr (detail::is_progression<X> && !std::is_floating_point_v<To> &&
                       sizeof(To) >= 4) {
    return detail::CommonStepped<X>(x).template converted<To>();
  } else if constexpr (std::is_same_v<To, bool>) {
    return x != From{};
  } else if constexpr (std::is_same_v<From, bool>) {
    return select(x, detail::cast_scalar<To>(1), To{});
  } else {
    return detail::cast_lanes<To, From, W>(x);
  }
}

template <class To, class X>
UNWARP_LANE_OP auto bit_cast(X&& x) {
  using From = detail::ValueOf<X>;
  static_assert(sizeof(To) == sizeof(From));
  if constexpr (detail::is_scalar<X>) {
    return detail::reinterpret<To, From>(x);
  } else if constexpr (sizeof(To) < 4) {
    return cast<To>(x);
  } else {
    return detail::relabel<To, From, detail::width_of<X>>(x);
  }
}

}  // namespace unwarp::lanes

#endif
