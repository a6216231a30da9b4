/* The vector maths library. Whatever bound a name asks for, the result is the C library's. */
#ifndef UNWARP_VECTOR_MATH_H
#define UNWARP_VECTOR_MATH_H

#include "compiler/m3000.h"

typedef struct {
  unwarp_doubles x, y;
} lvector_double2;

typedef struct {
  unwarp_floats x, y;
} lvector_float2;

#define UNWARP_VM_CALL(name, type, element, a, b) \
  UNWARP_VECTOR(type, unwarp_mt3000_math(unwarp_vm_##name, element, UNWARP_BITS(a), UNWARP_BITS(b)))

#define UNWARP_VM_1(name, suffix, type, element)      \
  UNWARP_INTRINSIC type vm_##name##suffix(type a) {   \
    return UNWARP_VM_CALL(name, type, element, a, a); \
  }
#define UNWARP_VM_2(name, suffix, type, element)            \
  UNWARP_INTRINSIC type vm_##name##suffix(type a, type b) { \
    return UNWARP_VM_CALL(name, type, element, a, b);       \
  }
#define UNWARP_VM(name, arity, bound)                             \
  UNWARP_VM_##arity(name, d16##bound, unwarp_doubles, unwarp_f64) \
      UNWARP_VM_##arity(name, f32##bound, unwarp_floats, unwarp_f32)

#define UNWARP_VM_EXACT(name, arity) UNWARP_VM(name, arity, )
#define UNWARP_VM_U05(name, arity) UNWARP_VM(name, arity, _u05)
#define UNWARP_VM_U10(name, arity) UNWARP_VM(name, arity, _u10)
#define UNWARP_VM_U15(name, arity) UNWARP_VM(name, arity, _u15)
#define UNWARP_VM_BOTH(name, arity) UNWARP_VM(name, arity, _u10) UNWARP_VM(name, arity, _u35)
#define UNWARP_VM_WIDE(name, arity) UNWARP_VM(name, arity, _u05) UNWARP_VM(name, arity, _u35)
#define UNWARP_VM_ANY(name, arity) UNWARP_VM(name, arity, ) UNWARP_VM_WIDE(name, arity)
#define UNWARP_VM_FAMILY(name, arity, bounds) UNWARP_VM_##bounds(name, arity)

UNWARP_VECTOR_MATH(UNWARP_VM_FAMILY)

#define UNWARP_VM_SINCOS(name, sine, cosine, bound)                                     \
  UNWARP_INTRINSIC lvector_double2 vm_##name##d16##bound(unwarp_doubles a) {            \
    return (lvector_double2){UNWARP_VM_CALL(sine, unwarp_doubles, unwarp_f64, a, a),    \
                             UNWARP_VM_CALL(cosine, unwarp_doubles, unwarp_f64, a, a)}; \
  }                                                                                     \
  UNWARP_INTRINSIC lvector_float2 vm_##name##f32##bound(unwarp_floats a) {              \
    return (lvector_float2){UNWARP_VM_CALL(sine, unwarp_floats, unwarp_f32, a, a),      \
                            UNWARP_VM_CALL(cosine, unwarp_floats, unwarp_f32, a, a)};   \
  }

UNWARP_VM_SINCOS(sincos, sin, cos, _u10)
UNWARP_VM_SINCOS(sincos, sin, cos, _u35)
UNWARP_VM_SINCOS(sincospi, sinpi, cospi, _u05)
UNWARP_VM_SINCOS(sincospi, sinpi, cospi, _u35)

#define vm_fmad16 unwarp_doubles_mula
#define vm_fmaf32 unwarp_floats_mula

#endif
