// Chooses the back end, and hides what differs between compilers.
#ifndef UNWARP_LANES_CONFIG_HPP
#define UNWARP_LANES_CONFIG_HPP

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#if !defined(UNWARP_PLAIN_LANES) && !defined(__clang__) && !(defined(__GNUC__) && __GNUC__ >= 9)
#define UNWARP_PLAIN_LANES
#endif

// Any other machine gets the compiler's generic vectors.
#if defined(UNWARP_PLAIN_LANES)
#elif defined(UNWARP_EMULATED_AVX512) ||                                       \
    (defined(__AVX512F__) && defined(__AVX512BW__) && defined(__AVX512DQ__) && \
     defined(__AVX512VL__) && !defined(UNWARP_NO_AVX512))
#define UNWARP_AVX512_LANES
#elif defined(__AVX2__) && defined(__FMA__)
#define UNWARP_AVX2_LANES
#elif defined(__AARCH64EL__) && defined(__ARM_NEON)
#define UNWARP_NEON_LANES
#endif

#if defined(__SANITIZE_ADDRESS__)
#define UNWARP_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define UNWARP_ADDRESS_SANITIZER
#endif
#endif

// Small operations are inlined, so that values stay in registers, and a debugger steps over them.
// The plain back end keeps values in memory anyway; forcing it would only slow the compiler.
// UNWARP_INLINED is the form for lambdas, on which GCC rejects `artificial`.
#if defined(UNWARP_PLAIN_LANES)
#define UNWARP_INLINED
#define UNWARP_LANE_OP inline
#elif defined(__clang__)
#define UNWARP_INLINED __attribute__((always_inline, nodebug))
#define UNWARP_LANE_OP UNWARP_INLINED inline
#else
#define UNWARP_INLINED __attribute__((always_inline))
#define UNWARP_LANE_OP __attribute__((always_inline, artificial)) inline
#endif

// For the user's small functions. A call would pass every vector through memory.
#if defined(UNWARP_PLAIN_LANES)
#define UNWARP_SMALL inline
#else
#define UNWARP_SMALL __attribute__((always_inline)) inline
#endif

// Precedes a loop of at most 32 turns.
#if defined(UNWARP_PLAIN_LANES)
#define UNWARP_UNROLL
#elif defined(__clang__)
#define UNWARP_UNROLL _Pragma("unroll")
#else
#define UNWARP_UNROLL _Pragma("GCC unroll 32")
#endif

// Slow paths are compiled once a file. They are static because files may differ in their back end.
#if defined(__GNUC__)
#define UNWARP_OUT_OF_LINE __attribute__((noinline)) static
#define UNWARP_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), true)
#define UNWARP_IS_CONSTANT(value) __builtin_constant_p(value)
#else
#define UNWARP_OUT_OF_LINE static
#define UNWARP_LIKELY(condition) (condition)
#define UNWARP_IS_CONSTANT(value) false
#endif

namespace unwarp::lanes::detail {

#if defined(UNWARP_PLAIN_LANES) || defined(UNWARP_ADDRESS_SANITIZER)
inline constexpr bool may_read_past_objects = false;
#else
inline constexpr bool may_read_past_objects = true;
#endif

// Whether a masked move is one cheap instruction.
#if defined(UNWARP_AVX512_LANES)
inline constexpr bool has_mask_registers = true;
#else
inline constexpr bool has_mask_registers = false;
#endif

template <bool Condition>
using Require = std::enable_if_t<Condition, int>;

// The lowest `count` bits, for a count from 0 to 32.
UNWARP_LANE_OP constexpr std::uint32_t low_bits(unsigned count) {
  return static_cast<std::uint32_t>((std::uint64_t{1} << count) - 1);
}

// The next two need at least one bit set.
#if defined(__GNUC__)
UNWARP_LANE_OP int lowest_bit(std::uint32_t bits) { return __builtin_ctz(bits); }
UNWARP_LANE_OP int highest_bit(std::uint32_t bits) { return 31 - __builtin_clz(bits); }
UNWARP_LANE_OP int count_bits(std::uint32_t bits) { return __builtin_popcount(bits); }
#else
inline int lowest_bit(std::uint32_t bits) { return bits & 1 ? 0 : 1 + lowest_bit(bits >> 1); }
inline int highest_bit(std::uint32_t bits) { return bits == 1 ? 0 : 1 + highest_bit(bits >> 1); }
inline int count_bits(std::uint32_t bits) { return bits ? 1 + count_bits(bits & (bits - 1)) : 0; }
#endif

template <class Visit>
UNWARP_LANE_OP void for_each_bit(std::uint32_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(lowest_bit(bits));
}

template <class Visit, int... Index>
UNWARP_LANE_OP void visit_each(Visit visit, std::integer_sequence<int, Index...>) {
  (visit(Index), ...);
}

// Calls visit(0) to visit(Count - 1). With no loop to unroll first, the compiler takes arrays of
// vectors apart into registers at once.
template <int Count, class Visit>
UNWARP_LANE_OP void repeat(Visit visit) {
#if defined(UNWARP_PLAIN_LANES)
  for (int index = 0; index < Count; ++index) visit(index);
#else
  visit_each(visit, std::make_integer_sequence<int, Count>{});
#endif
}

template <class To, class From>
UNWARP_LANE_OP To reinterpret(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

template <class T>
UNWARP_LANE_OP T read(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class T>
UNWARP_LANE_OP void write(void* address, T value) {
  std::memcpy(address, &value, sizeof value);
}

}  // namespace unwarp::lanes::detail

#endif
