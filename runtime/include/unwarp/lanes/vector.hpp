// One native vector, and the operations on it that are not C++ operators. The templates here work
// on any machine; native.hpp overloads some of them. In the plain back end a vector is one scalar.
#ifndef UNWARP_LANES_VECTOR_HPP
#define UNWARP_LANES_VECTOR_HPP

#include <cmath>

#include "scalar.hpp"

namespace unwarp::lanes::detail {

template <class T>
using Unsigned = std::conditional_t<(sizeof(T) > 4), std::uint64_t, std::uint32_t>;

// How a lane holds a T. As in a GPU's registers, narrow integers are kept extended to 32 bits.
// That leaves six kinds of vector, in two layouts.
template <class T>
using Stored = std::conditional_t<
    std::is_floating_point_v<T>, T,
    std::conditional_t<std::is_signed_v<T>, std::make_signed_t<Unsigned<T>>, Unsigned<T>>>;

// Names a type where overloads cannot deduce one.
template <class T>
struct Tag {};

#if defined(UNWARP_PLAIN_LANES)

template <class S>
using Vector = S;

template <class V>
UNWARP_LANE_OP V element(V vector, int) {
  return vector;
}

#else

template <class S>
struct NativeVector {
#if defined(UNWARP_AVX512_LANES)
  typedef S Type __attribute__((vector_size(64)));
#elif defined(UNWARP_AVX2_LANES)
  typedef S Type __attribute__((vector_size(32)));
#else
  typedef S Type __attribute__((vector_size(16)));
#endif
};

template <class S>
using Vector = typename NativeVector<S>::Type;

template <class V>
UNWARP_LANE_OP auto element(V vector, int lane) {
  return vector[lane];
}

#endif

template <class V>
using ElementOf = decltype(element(V{}, 0));

template <class S>
inline constexpr int vector_lanes = sizeof(Vector<S>) / sizeof(S);

using I32 = Vector<std::int32_t>;
using U32 = Vector<std::uint32_t>;
using I64 = Vector<std::int64_t>;
using U64 = Vector<std::uint64_t>;
using F32 = Vector<float>;
using F64 = Vector<double>;
using Words = U32;

template <class S, class Make, int... Lane>
UNWARP_LANE_OP Vector<S> make_vector(Make make, std::integer_sequence<int, Lane...>) {
  return Vector<S>{static_cast<S>(make(Lane))...};
}

// The vector whose lane i is make(i).
template <class S, class Make>
UNWARP_LANE_OP Vector<S> make_vector(Make make) {
  return make_vector<S>(make, std::make_integer_sequence<int, vector_lanes<S>>{});
}

template <class S>
UNWARP_LANE_OP Vector<S> splat(S value) {
  return make_vector<S>([value](int) UNWARP_INLINED { return value; });
}

// The numbers of the lanes in vector `part` of a gang.
template <class S>
UNWARP_LANE_OP Vector<S> lane_numbers(int part) {
  return make_vector<S>([part](int lane) UNWARP_INLINED { return part * vector_lanes<S> + lane; });
}

// Conditions ------------------------------------------------------------------------------------

// One bit for each lane of a vector whose lanes are zero or all ones.
template <class V>
UNWARP_LANE_OP std::uint32_t gather_bits(V condition) {
  using S = ElementOf<V>;
  const V bits = condition & make_vector<S>([](int lane) UNWARP_INLINED { return 1u << lane; });
  S all = 0;
  repeat<vector_lanes<S>>([&](int lane) UNWARP_INLINED { all |= element(bits, lane); });
  return static_cast<std::uint32_t>(all);
}

#if !defined(UNWARP_PLAIN_LANES)
// All ones in the lanes of vector `part` whose bit is set. It compares 32-bit words even for
// 64-bit lanes, because SSE2 has nothing wider.
template <class S>
UNWARP_LANE_OP auto spread_bits(std::uint32_t bits, int part) {
  const Words own = make_vector<std::uint32_t>([part](int word) UNWARP_INLINED {
    return 1u << (part * vector_lanes<S> + word / (sizeof(S) / 4));
  });
  return (splat(bits) & own) == own;
}
#endif

#if !defined(UNWARP_AVX512_LANES)
// What a comparison of two vectors gives: all ones in the lanes where it holds.
template <class Bits>
using VectorMask = Vector<Bits>;

#if !defined(UNWARP_PLAIN_LANES)
template <class Bits>
UNWARP_LANE_OP VectorMask<Bits> condition_of(std::uint32_t bits, int part) {
  return reinterpret<VectorMask<Bits>>(spread_bits<Bits>(bits, part));
}
#endif
#endif

// Vector `part` of a gang-wide choice: `a` where the lane's bit is set, else `b`.
template <class V>
UNWARP_LANE_OP V blend(std::uint32_t bits, int part, V a, V b) {
#if defined(UNWARP_PLAIN_LANES)
  return bits >> part & 1 ? a : b;
#else
  // Moving floats through the integer units would add latency.
  using S = ElementOf<V>;
  using Pieces = Vector<std::conditional_t<std::is_floating_point_v<S>, float, std::uint32_t>>;
  return reinterpret<V>(spread_bits<S>(bits, part) ? reinterpret<Pieces>(a)
                                                   : reinterpret<Pieces>(b));
#endif
}

// `a` where the condition's lane is all ones, and `b` where it is zero.
template <class Bits, class V>
UNWARP_LANE_OP V blend_by(Bits condition, V a, V b) {
  return reinterpret<Vector<std::make_signed_t<ElementOf<Bits>>>>(condition) < 0 ? a : b;
}

// Integers --------------------------------------------------------------------------------------

template <class V, class Amounts>
UNWARP_LANE_OP V shift_each_left(V a, Amounts amounts) {
  constexpr ElementOf<Amounts> last = bit_count<ElementOf<V>> - 1;
  return amounts > last ? V{} : reinterpret<V>(reinterpret<Amounts>(a) << (amounts & last));
}

template <class V, class Amounts>
UNWARP_LANE_OP V shift_each_right(V a, Amounts amounts) {
  constexpr ElementOf<Amounts> last = bit_count<ElementOf<V>> - 1;
  const V shifted = a >> reinterpret<V>(amounts > last ? splat(last) : amounts);
  if constexpr (std::is_signed_v<ElementOf<V>>) {
    return shifted;
  } else {
    return amounts > last ? V{} : shifted;
  }
}

// Lane i of the result is lane sources[i] of `vector`.
template <class V>
UNWARP_LANE_OP V permute(V vector, V sources) {
  return make_vector<ElementOf<V>>([&](int lane) UNWARP_INLINED {
    return element(vector, static_cast<int>(element(sources, lane)));
  });
}

// Conversions -----------------------------------------------------------------------------------

#if !defined(UNWARP_PLAIN_LANES)

// Converts between lanes of one size.
template <class V, class To>
UNWARP_LANE_OP Vector<To> convert(V x, Tag<To>) {
  using From = ElementOf<V>;
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    using Limits = Saturation<To, From>;
    const auto fits = (x > static_cast<From>(Limits::lowest)) & (x < Limits::too_high);
    const Vector<To> limit = x > 0 ? splat(Limits::highest) : splat(Limits::lowest);
    const Vector<To> exact = __builtin_convertvector(fits ? x : V{}, Vector<To>);
    return fits ? exact : x != x ? splat(Limits::for_nan) : limit;
  } else {
    return __builtin_convertvector(x, Vector<To>);
  }
}

// Converts the low (0) or high (1) half of a vector to lanes of twice the size.
template <class V, class To>
UNWARP_LANE_OP Vector<To> convert_half(V x, int half, Tag<To>) {
  return make_vector<To>([&](int lane) UNWARP_INLINED {
    return cast_scalar<To>(element(x, half * vector_lanes<To> + lane));
  });
}

// Converts two vectors to one with lanes of half the size.
template <class V, class To>
UNWARP_LANE_OP Vector<To> convert_pair(V low, V high, Tag<To>) {
  constexpr int half = vector_lanes<To> / 2;
  return make_vector<To>([&](int lane) UNWARP_INLINED {
    return cast_scalar<To>(element(lane < half ? low : high, lane % half));
  });
}

#endif

// Memory ----------------------------------------------------------------------------------------
// T is the type in memory, which may be narrower than a lane. Nothing need be aligned.

template <class T>
UNWARP_LANE_OP Vector<Stored<T>> load_vector(const char* from, Tag<T>) {
  if constexpr (sizeof(T) == sizeof(Stored<T>)) {
    return read<Vector<Stored<T>>>(from);
  } else {
    return make_vector<Stored<T>>([from](int lane)
                                      UNWARP_INLINED { return read<T>(from + lane * sizeof(T)); });
  }
}

template <class T>
UNWARP_LANE_OP void store_vector(char* to, Vector<Stored<T>> vector, Tag<T>) {
  if constexpr (sizeof(T) == sizeof(Stored<T>)) {
    write(to, vector);
  } else {
    repeat<vector_lanes<Stored<T>>>([&](int lane) UNWARP_INLINED {
      write(to + lane * sizeof(T), static_cast<T>(element(vector, lane)));
    });
  }
}

// These two touch only the lanes whose bit is set. The address is an integer because lane 0 may
// lie outside any object.
template <class T>
UNWARP_LANE_OP Vector<Stored<T>> load_masked(std::uintptr_t from, std::uint32_t bits, Tag<T>) {
  Stored<T> lanes[vector_lanes<Stored<T>>] = {};
  for_each_bit(bits, [&](int lane) UNWARP_INLINED {
    lanes[lane] = read<T>(reinterpret_cast<void*>(from + lane * sizeof(T)));
  });
  return read<Vector<Stored<T>>>(lanes);
}

template <class T>
UNWARP_LANE_OP void store_masked(std::uintptr_t to, Vector<Stored<T>> vector, std::uint32_t bits,
                                 Tag<T>) {
  for_each_bit(bits, [&](int lane) UNWARP_INLINED {
    write(reinterpret_cast<void*>(to + lane * sizeof(T)), static_cast<T>(element(vector, lane)));
  });
}

// Floats ----------------------------------------------------------------------------------------

#define UNWARP_EACH_ELEMENT(name, function)                                        \
  template <class V>                                                               \
  UNWARP_LANE_OP V name(V x) {                                                     \
    return make_vector<ElementOf<V>>(                                              \
        [&](int lane) UNWARP_INLINED { return std::function(element(x, lane)); }); \
  }
UNWARP_EACH_ELEMENT(square_root, sqrt)
UNWARP_EACH_ELEMENT(round_down, floor)
UNWARP_EACH_ELEMENT(round_up, ceil)
UNWARP_EACH_ELEMENT(round_to_zero, trunc)
UNWARP_EACH_ELEMENT(round_to_even, rint)
#undef UNWARP_EACH_ELEMENT

template <class V>
UNWARP_LANE_OP V multiply_add(V a, V b, V c) {
  return make_vector<ElementOf<V>>([&](int lane) UNWARP_INLINED {
    return std::fma(element(a, lane), element(b, lane), element(c, lane));
  });
}

}  // namespace unwarp::lanes::detail

#endif
