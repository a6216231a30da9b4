/* How the vector intrinsics reach the emulator. */
#ifndef UNWARP_MT3000_VECTORS_H
#define UNWARP_MT3000_VECTORS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Compilers disagree about how to pass a wide vector, but not a struct. */
typedef struct unwarp_bits {
  uint64_t word[16];
} unwarp_bits;

typedef enum unwarp_element { unwarp_f64, unwarp_f32, unwarp_i64, unwarp_i32 } unwarp_element;

/* The library's functions: the name, the count of arguments, and the bounds on offer. */
// clang-format off
#define UNWARP_VECTOR_MATH(f)                                                                    \
  f(acos, 1, BOTH)   f(acosh, 1, U10)     f(asin, 1, BOTH)  f(asinh, 1, U10)   f(atan, 1, BOTH)  \
  f(atan2, 2, BOTH)  f(atanh, 1, U10)     f(cbrt, 1, BOTH)  f(ceil, 1, EXACT)  f(cos, 1, BOTH)   \
  f(cosh, 1, BOTH)   f(cospi, 1, U05)     f(erf, 1, U10)    f(erfc, 1, U15)    f(exp, 1, U10)    \
  f(exp10, 1, U10)   f(exp2, 1, U10)      f(expm1, 1, U10)  f(fabs, 1, EXACT)  f(fdim, 2, EXACT) \
  f(fdiv, 2, EXACT)  f(floor, 1, EXACT)   f(fmax, 2, EXACT) f(fmin, 2, EXACT)  f(fmod, 2, EXACT) \
  f(frec, 1, EXACT)  f(frfrexp, 1, EXACT) f(hypot, 2, WIDE) f(lgamma, 1, U10)  f(log, 1, BOTH)   \
  f(log10, 1, U10)   f(log1p, 1, U10)     f(log2, 1, U10)   f(pow, 2, U10)     f(rint, 1, EXACT) \
  f(round, 1, EXACT) f(sin, 1, BOTH)      f(sinh, 1, BOTH)  f(sinpi, 1, U05)   f(sqrt, 1, ANY)   \
  f(tan, 1, BOTH)    f(tanh, 1, BOTH)     f(tgamma, 1, U10) f(trunc, 1, EXACT)                   \
  f(copysign, 2, EXACT) f(nextafter, 2, EXACT)
// clang-format on

#define UNWARP_ENUMERATOR(name, arity, bounds) unwarp_vm_##name,
typedef enum unwarp_function { UNWARP_VECTOR_MATH(UNWARP_ENUMERATOR) } unwarp_function;
#undef UNWARP_ENUMERATOR

unwarp_bits unwarp_mt3000_load(const void* address, long words);
void unwarp_mt3000_store(unwarp_bits value, void* address, long words);
unwarp_bits unwarp_mt3000_broadcast(uint64_t word);
unwarp_bits unwarp_mt3000_multiply_add(unwarp_element element, int subtracts, unwarp_bits a,
                                       unwarp_bits b, unwarp_bits c);
unwarp_bits unwarp_mt3000_magnitude(unwarp_element element, unwarp_bits a);
unwarp_bits unwarp_mt3000_equal(unwarp_element element, unwarp_bits a, unwarp_bits b);
unwarp_bits unwarp_mt3000_select(unwarp_element element, unwarp_bits mask, unwarp_bits a,
                                 unwarp_bits b);
unwarp_bits unwarp_mt3000_widen(int half, unwarp_bits floats);
unwarp_bits unwarp_mt3000_math(unwarp_function function, unwarp_element element, unwarp_bits a,
                               unwarp_bits b);

unwarp_bits unwarp_mt3000_read_svr(void);
void unwarp_mt3000_write_svr(unwarp_bits value);
uint64_t unwarp_mt3000_read_svr_word(int word);
void unwarp_mt3000_write_svr_word(int word, uint64_t value);

#ifdef __cplusplus
}
#endif

#endif
