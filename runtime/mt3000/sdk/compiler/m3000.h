/* The vector types and intrinsics that the vendor's compiler has built in. */
#ifndef UNWARP_COMPILER_M3000_H
#define UNWARP_COMPILER_M3000_H

#include "../unwarp/mt3000_vectors.h"

#ifndef lvector /* The search for a program's kernels keeps the word. */
#define lvector __attribute__((vector_size(128)))
#endif

typedef lvector double unwarp_doubles;
typedef lvector float unwarp_floats;
typedef lvector long unwarp_longs;
typedef lvector unsigned long unwarp_words;
typedef lvector int unwarp_ints;

#define UNWARP_INTRINSIC static inline __attribute__((always_inline, artificial, unused))

#define UNWARP_RECAST(from, to, value) \
  (((union {                           \
     from before;                      \
     to after;                         \
   }){.before = (value)})              \
       .after)
#define UNWARP_BITS(vector) unwarp_bits_of((unwarp_words)(vector))
#define UNWARP_VECTOR(type, bits) ((type)unwarp_words_of(bits))

UNWARP_INTRINSIC unwarp_bits unwarp_bits_of(unwarp_words vector) {
  return UNWARP_RECAST(unwarp_words, unwarp_bits, vector);
}

UNWARP_INTRINSIC unwarp_words unwarp_words_of(unwarp_bits bits) {
  return UNWARP_RECAST(unwarp_bits, unwarp_words, bits);
}

/* The offset counts 8-byte words, whatever the elements are. */
#define vec_ld(offset, pointer) \
  UNWARP_VECTOR(__typeof__((void)0, *(pointer)), unwarp_mt3000_load(pointer, offset))
#define vec_st(vector, offset, pointer) unwarp_mt3000_store(UNWARP_BITS(vector), pointer, offset)

UNWARP_INTRINSIC unwarp_doubles unwarp_spread_double(double value) {
  return UNWARP_VECTOR(unwarp_doubles,
                       unwarp_mt3000_broadcast(UNWARP_RECAST(double, uint64_t, value)));
}

UNWARP_INTRINSIC unwarp_longs unwarp_spread_long(long value) {
  return UNWARP_VECTOR(unwarp_longs, unwarp_mt3000_broadcast(value));
}

UNWARP_INTRINSIC unwarp_words unwarp_spread_word(unsigned long value) {
  return UNWARP_VECTOR(unwarp_words, unwarp_mt3000_broadcast(value));
}

UNWARP_INTRINSIC unwarp_floats vec_vsvbcast_sdf2(float value) {
  const uint64_t half = UNWARP_RECAST(float, uint32_t, value);
  return UNWARP_VECTOR(unwarp_floats, unwarp_mt3000_broadcast(half << 32 | half));
}

#define vec_svbcast(value)               \
  _Generic((value),                      \
      double: unwarp_spread_double,      \
      float: unwarp_spread_double,       \
      unsigned long: unwarp_spread_word, \
      default: unwarp_spread_long)(value)
#define vec_movi(constant) vec_svbcast(constant)

/* Overloads are functions, so that nested calls do not multiply the text. */
#define UNWARP_OVERLOADS(type, element, mask)                                                    \
  UNWARP_INTRINSIC type type##_mula(type a, type b, type c) {                                    \
    return UNWARP_VECTOR(type, unwarp_mt3000_multiply_add(element, 0, UNWARP_BITS(a),            \
                                                          UNWARP_BITS(b), UNWARP_BITS(c)));      \
  }                                                                                              \
  UNWARP_INTRINSIC type type##_mulb(type a, type b, type c) {                                    \
    return UNWARP_VECTOR(type, unwarp_mt3000_multiply_add(element, 1, UNWARP_BITS(a),            \
                                                          UNWARP_BITS(b), UNWARP_BITS(c)));      \
  }                                                                                              \
  UNWARP_INTRINSIC type type##_abs(type a) {                                                     \
    return UNWARP_VECTOR(type, unwarp_mt3000_magnitude(element, UNWARP_BITS(a)));                \
  }                                                                                              \
  UNWARP_INTRINSIC mask type##_eq(type a, type b) {                                              \
    return UNWARP_VECTOR(mask, unwarp_mt3000_equal(element, UNWARP_BITS(a), UNWARP_BITS(b)));    \
  }                                                                                              \
  UNWARP_INTRINSIC type type##_select(type a, type b, unwarp_bits chosen) {                      \
    return UNWARP_VECTOR(type,                                                                   \
                         unwarp_mt3000_select(element, chosen, UNWARP_BITS(a), UNWARP_BITS(b))); \
  }

UNWARP_OVERLOADS(unwarp_doubles, unwarp_f64, unwarp_longs)
UNWARP_OVERLOADS(unwarp_floats, unwarp_f32, unwarp_ints)
UNWARP_OVERLOADS(unwarp_longs, unwarp_i64, unwarp_longs)
UNWARP_OVERLOADS(unwarp_words, unwarp_i64, unwarp_longs)
UNWARP_OVERLOADS(unwarp_ints, unwarp_i32, unwarp_ints)

#define UNWARP_OVERLOAD(name, a, ...)                                  \
  __extension__({                                                      \
    __auto_type unwarp_first = (a);                                    \
    _Generic(unwarp_first,                                             \
        unwarp_doubles: unwarp_doubles_##name,                         \
        unwarp_floats: unwarp_floats_##name,                           \
        unwarp_longs: unwarp_longs_##name,                             \
        unwarp_words: unwarp_words_##name,                             \
        unwarp_ints: unwarp_ints_##name)(unwarp_first, ##__VA_ARGS__); \
  })

#define vec_muli(a, b) ((a) * (b))
#define vec_mula(a, b, c) UNWARP_OVERLOAD(mula, a, b, c)
#define vec_mulb(a, b, c) UNWARP_OVERLOAD(mulb, a, b, c)
#define vec_abs(a) UNWARP_OVERLOAD(abs, a)
#define vec_eq(a, b) UNWARP_OVERLOAD(eq, a, b)
#define vec_vmovc(mask, a, b) UNWARP_OVERLOAD(select, a, b, UNWARP_BITS(mask))

UNWARP_INTRINSIC unwarp_doubles vec_fstdl(unwarp_floats vector) {
  return UNWARP_VECTOR(unwarp_doubles, unwarp_mt3000_widen(0, UNWARP_BITS(vector)));
}

UNWARP_INTRINSIC unwarp_doubles vec_fstdh(unwarp_floats vector) {
  return UNWARP_VECTOR(unwarp_doubles, unwarp_mt3000_widen(1, UNWARP_BITS(vector)));
}

#define mov_to_svr_v16df(vector) unwarp_mt3000_write_svr(UNWARP_BITS(vector))
#define mov_to_svr_v16di(vector) unwarp_mt3000_write_svr(UNWARP_BITS(vector))
#define mov_from_svr_v16df() UNWARP_VECTOR(unwarp_doubles, unwarp_mt3000_read_svr())
#define mov_from_svr_v16di() UNWARP_VECTOR(unwarp_longs, unwarp_mt3000_read_svr())

#define UNWARP_SVR_WORD(n)                                                                    \
  UNWARP_INTRINSIC void mov_to_svr##n(long value) { unwarp_mt3000_write_svr_word(n, value); } \
  UNWARP_INTRINSIC long mov_from_svr##n(void) { return unwarp_mt3000_read_svr_word(n); }      \
  UNWARP_INTRINSIC void mov_to_svr##n##_df(double value) {                                    \
    mov_to_svr##n(UNWARP_RECAST(double, long, value));                                        \
  }                                                                                           \
  UNWARP_INTRINSIC double mov_from_svr##n##_df(void) {                                        \
    return UNWARP_RECAST(long, double, mov_from_svr##n());                                    \
  }

UNWARP_SVR_WORD(0)
UNWARP_SVR_WORD(1)
UNWARP_SVR_WORD(2)
UNWARP_SVR_WORD(3)
UNWARP_SVR_WORD(4)
UNWARP_SVR_WORD(5)
UNWARP_SVR_WORD(6)
UNWARP_SVR_WORD(7)
UNWARP_SVR_WORD(8)
UNWARP_SVR_WORD(9)
UNWARP_SVR_WORD(10)
UNWARP_SVR_WORD(11)
UNWARP_SVR_WORD(12)
UNWARP_SVR_WORD(13)
UNWARP_SVR_WORD(14)
UNWARP_SVR_WORD(15)

#endif
