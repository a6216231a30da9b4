// Overloads of vector.hpp's templates for AArch64, where compilers would go lane by lane or take a
// detour. Casts between vector types keep the bits.
#ifndef UNWARP_LANES_NEON_HPP
#define UNWARP_LANES_NEON_HPP

#include <arm_neon.h>

#include "vector.hpp"

namespace unwarp::lanes::detail {

UNWARP_LANE_OP std::uint32_t gather_bits(U32 x) { return vaddvq_u32(x & U32{1, 2, 4, 8}); }
UNWARP_LANE_OP std::uint32_t gather_bits(U64 x) {
  return static_cast<std::uint32_t>(vaddvq_u64(x & U64{1, 2}));
}

// The numbers of the bytes of some words.
UNWARP_LANE_OP uint8x16_t bytes_of_words(U32 words) {
  return uint8x16_t(words * 0x04040404 + 0x03020100);
}

UNWARP_LANE_OP U32 permute(U32 vector, U32 sources) {
  return U32(vqtbl1q_u8(uint8x16_t(vector), bytes_of_words(sources)));
}

// Lane i of the result is word sources[i] of the table, modulo 32. One instruction reaches 64
// bytes.
template <class V>
UNWARP_LANE_OP V look_up_words(const V (&table)[8], I32 sources) {
  const uint8x16_t bytes = bytes_of_words(U32(sources) & 31);
  const uint8x16_t from_low = vqtbl4q_u8(read<uint8x16x4_t>(table), bytes);
  return V(vqtbx4q_u8(from_low, read<uint8x16x4_t>(table + 4), bytes - 64));
}

// Conversions -----------------------------------------------------------------------------------

// The instructions saturate as a GPU does, and turn NaN into zero. The empty asm stops compilers
// from folding constants with another rule.
template <class V>
UNWARP_LANE_OP V unfolded(V x) {
  __asm__("" : "+w"(x));
  return x;
}

template <class To>
UNWARP_LANE_OP F64 ready_to_truncate(F64 x) {
  return unfolded(x == x ? x : splat(static_cast<double>(Saturation<To, double>::for_nan)));
}

UNWARP_LANE_OP I32 convert(F32 x, Tag<std::int32_t>) { return vcvtq_s32_f32(unfolded(x)); }
UNWARP_LANE_OP U32 convert(F32 x, Tag<std::uint32_t>) { return vcvtq_u32_f32(unfolded(x)); }

UNWARP_LANE_OP I64 convert(F64 x, Tag<std::int64_t>) {
  return vcvtq_s64_f64(ready_to_truncate<std::int64_t>(x));
}

UNWARP_LANE_OP U64 convert(F64 x, Tag<std::uint64_t>) {
  return vcvtq_u64_f64(ready_to_truncate<std::uint64_t>(x));
}

UNWARP_LANE_OP I64 convert_half(I32 x, int half, Tag<std::int64_t>) {
  return half ? vmovl_high_s32(x) : vmovl_s32(vget_low_s32(x));
}

UNWARP_LANE_OP U64 convert_half(U32 x, int half, Tag<std::uint64_t>) {
  return half ? vmovl_high_u32(x) : vmovl_u32(vget_low_u32(x));
}

UNWARP_LANE_OP F64 convert_half(I32 x, int half, Tag<double>) {
  return vcvtq_f64_s64(convert_half(x, half, Tag<std::int64_t>{}));
}

UNWARP_LANE_OP F64 convert_half(U32 x, int half, Tag<double>) {
  return vcvtq_f64_u64(convert_half(x, half, Tag<std::uint64_t>{}));
}

UNWARP_LANE_OP F64 convert_half(F32 x, int half, Tag<double>) {
  return half ? vcvt_high_f64_f32(x) : vcvt_f64_f32(vget_low_f32(x));
}

// To 64-bit integers.
template <class To>
UNWARP_LANE_OP Vector<To> convert_half(F32 x, int half, Tag<To> to) {
  return convert(convert_half(x, half, Tag<double>{}), to);
}

UNWARP_LANE_OP U32 convert_pair(U64 low, U64 high, Tag<std::uint32_t>) {
  return vuzp1q_u32(U32(low), U32(high));
}

UNWARP_LANE_OP F32 convert_pair(F64 low, F64 high, Tag<float>) {
  return vcvt_high_f32_f64(vcvt_f32_f64(low), high);
}

UNWARP_LANE_OP I32 convert_pair(F64 low, F64 high, Tag<std::int32_t>) {
  return vqmovn_high_s64(vqmovn_s64(vcvtq_s64_f64(ready_to_truncate<std::int32_t>(low))),
                         vcvtq_s64_f64(ready_to_truncate<std::int32_t>(high)));
}

UNWARP_LANE_OP U32 convert_pair(F64 low, F64 high, Tag<std::uint32_t>) {
  return vqmovn_high_u64(vqmovn_u64(vcvtq_u64_f64(ready_to_truncate<std::uint32_t>(low))),
                         vcvtq_u64_f64(ready_to_truncate<std::uint32_t>(high)));
}

// Memory ----------------------------------------------------------------------------------------

UNWARP_LANE_OP I32 load_vector(const char* from, Tag<std::int8_t>) {
  return vmovl_s16(vget_low_s16(vmovl_s8(int8x8_t(vdup_n_u32(read<std::uint32_t>(from))))));
}

UNWARP_LANE_OP U32 load_vector(const char* from, Tag<std::uint8_t>) {
  return vmovl_u16(vget_low_u16(vmovl_u8(uint8x8_t(vdup_n_u32(read<std::uint32_t>(from))))));
}

UNWARP_LANE_OP I32 load_vector(const char* from, Tag<std::int16_t>) {
  return vmovl_s16(read<int16x4_t>(from));
}

UNWARP_LANE_OP U32 load_vector(const char* from, Tag<std::uint16_t>) {
  return vmovl_u16(read<uint16x4_t>(from));
}

UNWARP_LANE_OP void store_vector(char* to, U32 x, Tag<std::uint8_t>) {
  const U32 lowest_bytes = splat(0x0c080400u);
  write(to, U32(vqtbl1q_u8(uint8x16_t(x), uint8x16_t(lowest_bytes)))[0]);
}

UNWARP_LANE_OP void store_vector(char* to, U32 x, Tag<std::uint16_t>) { write(to, vmovn_u32(x)); }

UNWARP_LANE_OP void store_vector(char* to, I32 x, Tag<std::int8_t>) {
  store_vector(to, U32(x), Tag<std::uint8_t>{});
}

UNWARP_LANE_OP void store_vector(char* to, I32 x, Tag<std::int16_t>) {
  store_vector(to, U32(x), Tag<std::uint16_t>{});
}

// Floats ----------------------------------------------------------------------------------------

UNWARP_LANE_OP F32 multiply_add(F32 a, F32 b, F32 c) { return vfmaq_f32(c, a, b); }
UNWARP_LANE_OP F64 multiply_add(F64 a, F64 b, F64 c) { return vfmaq_f64(c, a, b); }

#define UNWARP_INSTRUCTION(name, instruction)                     \
  UNWARP_LANE_OP F32 name(F32 x) { return instruction##_f32(x); } \
  UNWARP_LANE_OP F64 name(F64 x) { return instruction##_f64(x); }
UNWARP_INSTRUCTION(square_root, vsqrtq)
UNWARP_INSTRUCTION(round_down, vrndmq)
UNWARP_INSTRUCTION(round_up, vrndpq)
UNWARP_INSTRUCTION(round_to_zero, vrndq)
UNWARP_INSTRUCTION(round_to_even, vrndnq)
#undef UNWARP_INSTRUCTION

}  // namespace unwarp::lanes::detail

#endif
