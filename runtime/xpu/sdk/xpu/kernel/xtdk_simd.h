// The vector intrinsics, named {vv|sv}<operation>_<type>[_mz|_mh][_rz|_ru|_rd].
//
// `sv` takes a scalar as its left operand. A mask has bit i for lane i: `_mz` zeroes the other
// lanes, and `_mh` takes them from the vector before the mask.
#ifndef UNWARP_XTDK_SIMD_H
#define UNWARP_XTDK_SIMD_H

#include "xtdk.h"
#include "xtdk_lanes.h"

// Kernels that unwarp ported have their own library, whose names these would collide with.
#if defined(UNWARP_XPU_DIALECT) && !defined(UNWARP_VENDOR_SDK)
#include "xtdk_simd_halves.h"
#ifdef __arch_xpu3__
#include "xtdk_fp16.h"
#endif
#endif

// clang-format off
#define UNWARP_LANES(...) UNWARP_XPU_BODY(using namespace unwarp::xpu; return uncounted::__VA_ARGS__)
#define UNWARP_COMPUTE(operation, rounding, ...) \
  UNWARP_LANES(compute<uncounted::Operation::operation, rounding>(__VA_ARGS__))

#define UNWARP_BINARY_FORMS(name, suffix, operation, rounding, Left, V) \
  UNWARP_XPU_CALL V name##suffix(Left a, V b) \
      UNWARP_COMPUTE(operation, rounding, a, b, V{}, V{}, -1) \
  UNWARP_XPU_CALL V name##_mz##suffix(Left a, V b, int mask = -1) \
      UNWARP_COMPUTE(operation, rounding, a, b, V{}, V{}, mask) \
  UNWARP_XPU_CALL V name##_mh##suffix(Left a, V b, V held, int mask = -1) \
      UNWARP_COMPUTE(operation, rounding, a, b, V{}, held, mask)

#define UNWARP_BINARY(name, suffix, operation, rounding, T, Lane) \
  UNWARP_BINARY_FORMS(vv##name##T, suffix, operation, rounding, T##_t, T##_t) \
  UNWARP_BINARY_FORMS(sv##name##T, suffix, operation, rounding, Lane, T##_t)

// a * b + c. Whether the device rounds once is unknown; here it rounds twice.
#define UNWARP_MAC_FORMS(name, suffix, rounding, Left, V) \
  UNWARP_XPU_CALL V name##suffix(Left a, V b, V c) \
      UNWARP_COMPUTE(mac, rounding, a, b, c, V{}, -1) \
  UNWARP_XPU_CALL V name##_mz##suffix(Left a, V b, V c, int mask = -1) \
      UNWARP_COMPUTE(mac, rounding, a, b, c, V{}, mask) \
  UNWARP_XPU_CALL V name##_mh##suffix(Left a, V b, V c, V held, int mask = -1) \
      UNWARP_COMPUTE(mac, rounding, a, b, c, held, mask)

#define UNWARP_ARITHMETIC(suffix, rounding, T, Lane) \
  UNWARP_BINARY(add_, suffix, add, rounding, T, Lane) \
  UNWARP_BINARY(sub_, suffix, sub, rounding, T, Lane) \
  UNWARP_BINARY(mul_, suffix, mul, rounding, T, Lane) \
  UNWARP_MAC_FORMS(vvmac_##T, suffix, rounding, T##_t, T##_t) \
  UNWARP_MAC_FORMS(svmac_##T, suffix, rounding, Lane, T##_t)

// These give a mask of the lanes in which the test holds.
#define UNWARP_TEST_FORMS(name, test, Left, V) \
  UNWARP_XPU_CALL int name(Left a, V b) \
      UNWARP_LANES(compare<uncounted::Test::test>(a, b, 0, -1)) \
  UNWARP_XPU_CALL int name##_mz(Left a, V b, int mask = -1) \
      UNWARP_LANES(compare<uncounted::Test::test>(a, b, 0, mask)) \
  UNWARP_XPU_CALL int name##_mh(Left a, V b, int held, int mask = -1) \
      UNWARP_LANES(compare<uncounted::Test::test>(a, b, held, mask))

#define UNWARP_TEST(test, T, Lane) \
  UNWARP_TEST_FORMS(vv##test##_##T, test, T##_t, T##_t) \
  UNWARP_TEST_FORMS(sv##test##_##T, test, Lane, T##_t)

// 64 aligned bytes. A store's `_mz` writes zeros to the other lanes, and its `_mh` leaves them.
#define UNWARP_MOVES(name, space, Qualifier, V) \
  UNWARP_XPU_CALL V vload_##name(Qualifier const void* memory) \
      UNWARP_LANES(load(Space::space, memory, V{}, -1)) \
  UNWARP_XPU_CALL V vload_##name##_mz(Qualifier const void* memory, int mask = -1) \
      UNWARP_LANES(load(Space::space, memory, V{}, mask)) \
  UNWARP_XPU_CALL V vload_##name##_mh(Qualifier const void* memory, V held, int mask = -1) \
      UNWARP_LANES(load(Space::space, memory, held, mask)) \
  UNWARP_XPU_CALL void vstore_##name(Qualifier void* memory, V a) \
      UNWARP_LANES(store(Space::space, memory, a, -1)) \
  UNWARP_XPU_CALL void vstore_##name##_mz(Qualifier void* memory, V a, int mask = -1) \
      UNWARP_LANES(store(Space::space, memory, uncounted::keep_lanes(a, mask), -1)) \
  UNWARP_XPU_CALL void vstore_##name##_mh(Qualifier void* memory, V a, int mask = -1) \
      UNWARP_LANES(store(Space::space, memory, a, mask))

#define UNWARP_ALL_MOVES(T) \
  UNWARP_MOVES(lm_##T, local, , T##_t) \
  UNWARP_MOVES(sm_##T, shared, _shared_ptr_, T##_t) \
  UNWARP_MOVES(gsm_##T, group, _group_shared_ptr_, T##_t)

#define UNWARP_VECTOR(T, Lane) \
  UNWARP_ALL_MOVES(T) \
  UNWARP_ARITHMETIC(, FE_TONEAREST, T, Lane) \
  UNWARP_BINARY(min_, , min, FE_TONEAREST, T, Lane) \
  UNWARP_BINARY(max_, , max, FE_TONEAREST, T, Lane) \
  UNWARP_BINARY(and_, , bit_and, FE_TONEAREST, T, Lane) \
  UNWARP_BINARY(or_, , bit_or, FE_TONEAREST, T, Lane) \
  UNWARP_BINARY(xor_, , bit_xor, FE_TONEAREST, T, Lane) \
  UNWARP_TEST(lt, T, Lane) \
  UNWARP_TEST(le, T, Lane) \
  UNWARP_TEST(eq, T, Lane) \
  UNWARP_TEST(neq, T, Lane) \
  UNWARP_XPU_CALL T##_t vabs_##T(T##_t a) \
      UNWARP_COMPUTE(abs, FE_TONEAREST, a, a, a, a, -1) \
  UNWARP_XPU_CALL T##_t vsrlp_##T(int bits, T##_t a) UNWARP_LANES(shift_down(bits, a)) \
  UNWARP_XPU_CALL Lane vextract_##T(T##_t a, int mask = 1) UNWARP_LANES(extract(a, mask))

// The offsets are in bytes.
#define UNWARP_GATHERS(name, V) \
  UNWARP_XPU_CALL V name(const void* base, int32x16_t offsets) \
      UNWARP_LANES(gather(base, offsets, V{}, -1)) \
  UNWARP_XPU_CALL V name##_mz(const void* base, int32x16_t offsets, int mask = -1) \
      UNWARP_LANES(gather(base, offsets, V{}, mask)) \
  UNWARP_XPU_CALL V name##_mh(const void* base, int32x16_t offsets, V held, int mask = -1) \
      UNWARP_LANES(gather(base, offsets, held, mask))

UNWARP_VECTOR(float32x16, float)
UNWARP_VECTOR(int32x16, int32_t)
UNWARP_VECTOR(uint32x16, uint32_t)
UNWARP_VECTOR(int16x32, int16_t)
#if defined(UNWARP_XPU_DIALECT) && !defined(UNWARP_VENDOR_SDK)
UNWARP_ALL_MOVES(float16x32)
UNWARP_ALL_MOVES(bfloat16x32)
#endif
UNWARP_ARITHMETIC(_rn, FE_TONEAREST, float32x16, float)
UNWARP_ARITHMETIC(_rz, FE_TOWARDZERO, float32x16, float)
UNWARP_ARITHMETIC(_ru, FE_UPWARD, float32x16, float)
UNWARP_ARITHMETIC(_rd, FE_DOWNWARD, float32x16, float)
UNWARP_GATHERS(vgather_lm_float32x16, float32x16_t)
UNWARP_GATHERS(vgather_lm_int32x16, int32x16_t)
UNWARP_GATHERS(vgather_lm_uint32x16, uint32x16_t)

UNWARP_XPU_CALL float32x16_t vfix2float(int32x16_t a) UNWARP_LANES(convert<float32x16_t>(a))
// clang-format on

#undef UNWARP_GATHERS
#undef UNWARP_VECTOR
#undef UNWARP_ALL_MOVES
#undef UNWARP_MOVES
#undef UNWARP_TEST
#undef UNWARP_TEST_FORMS
#undef UNWARP_ARITHMETIC
#undef UNWARP_MAC_FORMS
#undef UNWARP_BINARY
#undef UNWARP_BINARY_FORMS
#undef UNWARP_COMPUTE
#undef UNWARP_LANES

#endif
