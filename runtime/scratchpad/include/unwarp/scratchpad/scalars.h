/* Scalar operations that C leaves undefined for some operands and a GPU does not. */
#ifndef UNWARP_SCRATCHPAD_SCALARS_H
#define UNWARP_SCRATCHPAD_SCALARS_H

/* x / 0 has all bits set, x % 0 is x, the lowest integer over -1 wraps, and long shifts clamp. */
#define UNWARP_INTEGER(name, Integer, Bits, is_signed)                             \
  UNWARP_DEVICE Integer min_##name(Integer a, Integer b) { return b < a ? b : a; } \
  UNWARP_DEVICE Integer max_##name(Integer a, Integer b) { return a < b ? b : a; } \
  UNWARP_DEVICE Integer divide_##name(Integer a, Integer b) {                      \
    if (b == 0) return (Integer) - 1;                                              \
    return is_signed && b == (Integer) - 1 ? (Integer)(0 - (Bits)a) : a / b;       \
  }                                                                                \
  UNWARP_DEVICE Integer modulo_##name(Integer a, Integer b) {                      \
    if (b == 0) return a;                                                          \
    return is_signed && b == (Integer) - 1 ? 0 : a % b;                            \
  }                                                                                \
  UNWARP_DEVICE Integer shift_left_##name(Integer a, unsigned amount) {            \
    return amount < 8 * sizeof a ? (Integer)((Bits)a << amount) : 0;               \
  }                                                                                \
  UNWARP_DEVICE Integer shift_right_##name(Integer a, unsigned amount) {           \
    if (amount < 8 * sizeof a) return a >> amount;                                 \
    return is_signed ? a >> (8 * sizeof a - 1) : 0;                                \
  }                                                                                \
  UNWARP_SATURATION(name, Integer, Bits, is_signed, float)                         \
  UNWARP_SATURATION(name, Integer, Bits, is_signed, double)

/* NaN gives zero from float to 32 bits, and otherwise a word with only its top bit set. */
#define UNWARP_SATURATION(name, Integer, Bits, is_signed, Real)                         \
  UNWARP_DEVICE Integer Real##_to_##name(Real value) {                                  \
    const Bits top_bit = (Bits)1 << (8 * sizeof(Bits) - 1);                             \
    const Integer lowest = is_signed ? (Integer)top_bit : 0;                            \
    if (value != value) return sizeof(Bits) + sizeof(Real) == 8 ? 0 : (Integer)top_bit; \
    if (value >= (Real)top_bit * (is_signed ? 1 : 2)) return ~lowest;                   \
    return value <= (Real)lowest ? lowest : (Integer)value;                             \
  }

UNWARP_INTEGER(int, int, unsigned, true)
UNWARP_INTEGER(unsigned, unsigned, unsigned, false)
UNWARP_INTEGER(long, long long, unsigned long long, true)
UNWARP_INTEGER(ulong, unsigned long long, unsigned long long, false)

UNWARP_DEVICE int abs_int(int value) { return value < 0 ? (int)(0u - value) : value; }
UNWARP_DEVICE long long abs_long(long long value) {
  return value < 0 ? (long long)(0ull - value) : value;
}

#define UNWARP_SAME_BITS(name, Source, Target) \
  UNWARP_DEVICE Target name(Source value) {    \
    union {                                    \
      Source source;                           \
      Target target;                           \
    } both = {value};                          \
    return both.target;                        \
  }

UNWARP_SAME_BITS(bits_of_float, float, unsigned)
UNWARP_SAME_BITS(bits_of_double, double, unsigned long long)
UNWARP_SAME_BITS(float_of_bits, unsigned, float)
UNWARP_SAME_BITS(double_of_bits, unsigned long long, double)

#undef UNWARP_SAME_BITS
#undef UNWARP_SATURATION
#undef UNWARP_INTEGER

#endif
