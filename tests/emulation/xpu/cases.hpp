// The cases of the test program. Its first argument picks one, and `strict` may follow.
#ifndef TESTS_XPU_CASES_HPP
#define TESTS_XPU_CASES_HPP

#include <stdio.h>
#include <stdlib.h>

#include <initializer_list>

#include "xpu/emulator.h"
#include "xpu/kernel/xtdk_atomic_sm_xpu3.h"
#include "xpu/kernel/xtdk_primitive.h"

#define CHECK(condition) \
  ((condition) ? void() : (fprintf(stderr, "line %d: not %s\n", __LINE__, #condition), abort()))

constexpr int length = 4096;  // Of `x`, which holds 0, 1, 2 and so on, and of `y`, which is zero.

bool add_case(const char* name, void (*run)());
// Gives what the kernel left in `y`.
const int* launch(const char* name, void (*kernel)(int* x, int* y), int clusters, int cores);

#define CASE(name)                                            \
  static void run_##name();                                   \
  static const bool has_##name = add_case(#name, run_##name); \
  static void run_##name()

// The rest of the arguments say what the first elements of `y` must be.
#define KERNEL(name, clusters, cores, ...)                             \
  static void name(int* x, int* y);                                    \
  CASE(name) {                                                         \
    const int* result = launch(#name, name, clusters, cores);          \
    for (const int expected : std::initializer_list<int>{__VA_ARGS__}) \
      CHECK(*result++ == expected);                                    \
  }                                                                    \
  static void name([[maybe_unused]] int* x, [[maybe_unused]] int* y)

#define ARRAY(Type, name, count) \
  __simd__ Type name[count];     \
  UNWARP_WATCH(name)
#define SHARED(Type, name, count)       \
  __simd__ __shared__ Type name[count]; \
  UNWARP_WATCH(name)
#define GROUP_SHARED(Type, name, count)       \
  __simd__ __group_shared__ Type name[count]; \
  UNWARP_WATCH_GROUP(name)

// The compiler can neither see through this nor drop what it is given.
template <class Value>
__attribute__((always_inline)) inline Value opaque(Value value) {
  __asm__ volatile("" : "+r"(value));
  return value;
}

inline void put(int* place, int value) {
  int word = value;
  mfence();
  LM2GM(&word, place, sizeof word);
}

#endif
