/* Complex numbers as pairs: x is the real part, and y the imaginary. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include <math.h>

#include "vector_types.h"

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

/* The functions for floats end in f. Quotients and magnitudes are scaled, so that they overflow
   only if their result does. */
#define UNWARP_COMPLEX_FUNCTIONS(Complex, Real, f)                                     \
  static __inline__ Complex make_##Complex(Real real, Real imaginary) {                \
    Complex z;                                                                         \
    z.x = real, z.y = imaginary;                                                       \
    return z;                                                                          \
  }                                                                                    \
  static __inline__ Real cuCreal##f(Complex z) { return z.x; }                         \
  static __inline__ Real cuCimag##f(Complex z) { return z.y; }                         \
  static __inline__ Real cuCabs##f(Complex z) { return hypot##f(z.x, z.y); }           \
  static __inline__ Complex cuConj##f(Complex z) { return make_##Complex(z.x, -z.y); } \
  static __inline__ Complex cuCadd##f(Complex a, Complex b) {                          \
    return make_##Complex(a.x + b.x, a.y + b.y);                                       \
  }                                                                                    \
  static __inline__ Complex cuCsub##f(Complex a, Complex b) {                          \
    return make_##Complex(a.x - b.x, a.y - b.y);                                       \
  }                                                                                    \
  static __inline__ Complex cuCmul##f(Complex a, Complex b) {                          \
    return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);               \
  }                                                                                    \
  static __inline__ Complex cuCfma##f(Complex a, Complex b, Complex addend) {          \
    return cuCadd##f(cuCmul##f(a, b), addend);                                         \
  }                                                                                    \
  static __inline__ Complex cuCdiv##f(Complex a, Complex b) {                          \
    const Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                              \
    const Complex divisor = make_##Complex(b.x * scale, b.y * scale);                  \
    const Complex product =                                                            \
        cuCmul##f(make_##Complex(a.x * scale, a.y * scale), cuConj##f(divisor));       \
    const Real norm = divisor.x * divisor.x + divisor.y * divisor.y;                   \
    return make_##Complex(product.x / norm, product.y / norm);                         \
  }
UNWARP_COMPLEX_FUNCTIONS(cuFloatComplex, float, f)
UNWARP_COMPLEX_FUNCTIONS(cuDoubleComplex, double, )
#undef UNWARP_COMPLEX_FUNCTIONS

static __inline__ cuComplex make_cuComplex(float real, float imaginary) {
  return make_cuFloatComplex(real, imaginary);
}

static __inline__ cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) {
  return make_cuDoubleComplex(z.x, z.y);
}

static __inline__ cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return make_cuFloatComplex((float)z.x, (float)z.y);
}

#endif
