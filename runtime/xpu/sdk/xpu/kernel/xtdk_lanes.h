// The vector types, and what the intrinsics do with their lanes.
#ifndef UNWARP_XTDK_LANES_H
#define UNWARP_XTDK_LANES_H

#include <fenv.h>

#include <type_traits>

#include "xtdk_machine.h"

typedef float float32x16_t __attribute__((vector_size(64)));
typedef int32_t int32x16_t __attribute__((vector_size(64)));
typedef uint32_t uint32x16_t __attribute__((vector_size(64)));
typedef int16_t int16x32_t __attribute__((vector_size(64)));
typedef int8_t int8x64_t __attribute__((vector_size(64)));

// Each function here stands for one instruction. None calls a helper, which would be instrumented.
namespace unwarp::xpu::uncounted {

enum class Operation { add, sub, mul, min, max, bit_and, bit_or, bit_xor, mac, abs };
enum class Test { lt, le, eq, neq };

template <class Vector>
using Lane = std::decay_t<decltype(Vector{}[0])>;
template <class Vector>
constexpr int lane_count = sizeof(Vector) / sizeof(Lane<Vector>);
// Integers as wide as the lanes.
template <class Vector>
using Bits = decltype(Vector{} < Vector{});

// `Left` is the vector or its lane, which subtracting zero spreads with its sign intact.
template <Operation operation, int rounding, class Left, class Vector>
UNWARP_UNCOUNTED Vector compute(Left first, Vector right, Vector addend, Vector held, int mask) {
  unwarp_xpu_count_vector_operation(lane_count<Vector>);
  Vector left = first - Vector{}, result;
  if constexpr (rounding != FE_TONEAREST) {
    fesetround(rounding);
    __asm__ volatile("" : "+m"(left));  // Keeps the arithmetic between the two changes of mode.
  }
  if constexpr (operation == Operation::add) result = left + right;
  if constexpr (operation == Operation::sub) result = left - right;
  if constexpr (operation == Operation::mul) result = left * right;
  if constexpr (operation == Operation::mac) result = left * right + addend;
  // As with fmin and fmax, a number wins over a NaN.
  if constexpr (operation == Operation::min)
    result = ((right < left) | (left != left)) ? right : left;
  if constexpr (operation == Operation::max)
    result = ((right > left) | (left != left)) ? right : left;
  const auto left_bits = (Bits<Vector>)left, right_bits = (Bits<Vector>)right;
  if constexpr (operation == Operation::bit_and) result = (Vector)(left_bits & right_bits);
  if constexpr (operation == Operation::bit_or) result = (Vector)(left_bits | right_bits);
  if constexpr (operation == Operation::bit_xor) result = (Vector)(left_bits ^ right_bits);
  if constexpr (operation == Operation::abs) {
    if constexpr (std::is_integral_v<Lane<Vector>>)
      result = left < 0 ? -left : left;
    else
      result = (Vector)(left_bits & INT32_MAX);
  }
  if constexpr (rounding != FE_TONEAREST) {
    __asm__ volatile("" : "+m"(result));
    fesetround(FE_TONEAREST);
  }
  if (mask == -1) return result;
  for (int lane = 0; lane < lane_count<Vector>; ++lane)
    if (!(mask >> lane & 1)) result[lane] = held[lane];
  return result;
}

template <Test test, class Left, class Vector>
UNWARP_UNCOUNTED int compare(Left first, Vector right, int held, int mask) {
  unwarp_xpu_count_vector_operation(lane_count<Vector>);
  const Vector left = first - Vector{};
  Bits<Vector> holds;
  if constexpr (test == Test::lt) holds = left < right;
  if constexpr (test == Test::le) holds = left <= right;
  if constexpr (test == Test::eq) holds = left == right;
  if constexpr (test == Test::neq) holds = left != right;
  unsigned result = 0;
  for (int lane = 0; lane < lane_count<Vector>; ++lane)
    result |= ((mask >> lane & 1 ? holds[lane] : held >> lane) & 1u) << lane;
  return result;
}

// Toward lane 0, with zeros coming in.
template <class Vector>
UNWARP_UNCOUNTED Vector shift_down(unsigned bits, Vector vector) {
  unwarp_xpu_count_vector_operation(lane_count<Vector>);
  const auto words = (uint32x16_t)vector;
  uint32x16_t result = {};
  for (unsigned from = bits / 32, to = 0; from < 16; ++from, ++to) {
    const uint64_t above = from < 15 ? words[from + 1] : 0;
    result[to] = static_cast<uint32_t>((above << 32 | words[from]) >> bits % 32);
  }
  return (Vector)result;
}

// The lowest lane of the mask, or zero.
template <class Vector>
UNWARP_UNCOUNTED Lane<Vector> extract(Vector vector, int mask) {
  unwarp_xpu_count_vector_operation(lane_count<Vector>);
  for (int lane = 0; lane < lane_count<Vector>; ++lane)
    if (mask >> lane & 1) return vector[lane];
  return 0;
}

template <class Result, class Vector>
UNWARP_UNCOUNTED Result convert(Vector vector) {
  unwarp_xpu_count_vector_operation(lane_count<Vector>);
  return __builtin_convertvector(vector, Result);
}

template <class Vector>
UNWARP_UNCOUNTED Vector keep_lanes(Vector vector, int mask) {
  for (int lane = 0; lane < lane_count<Vector>; ++lane)
    if (!(mask >> lane & 1)) vector[lane] = 0;
  return vector;
}

template <class Vector>
UNWARP_UNCOUNTED Vector load(Space space, const volatile void* memory, Vector held, int64_t mask) {
  unwarp_xpu_load_vector(&held, memory, space, sizeof(Lane<Vector>), mask);
  return held;
}

template <class Vector>
UNWARP_UNCOUNTED void store(Space space, volatile void* memory, Vector vector, int64_t mask) {
  unwarp_xpu_store_vector(&vector, memory, space, sizeof(Lane<Vector>), mask);
}

template <class Vector>
UNWARP_UNCOUNTED Vector gather(const volatile void* base, int32x16_t offsets, Vector held,
                               int64_t mask) {
  unwarp_xpu_gather_vector(&held, base, reinterpret_cast<const int32_t*>(&offsets), mask);
  return held;
}

}  // namespace unwarp::xpu::uncounted

#endif
