/* The part of CUDA's maths library that the C library lacks. The names start with `cuda_`, because
   some C libraries have some of them. Floats are worked out as doubles. */
#ifndef UNWARP_SCRATCHPAD_MATHS_H
#define UNWARP_SCRATCHPAD_MATHS_H

#define UNWARP_PI 3.14159265358979323846
#define UNWARP_ROOT_PI 1.77245385090551602730
#define UNWARP_ROOT_TWO 1.41421356237309504880

UNWARP_DEVICE double cuda_rsqrt(double a) { return 1 / sqrt(a); }
UNWARP_DEVICE float cuda_rsqrtf(float a) { return 1 / sqrtf(a); }
UNWARP_DEVICE double cuda_rcbrt(double a) { return 1 / cbrt(a); }
UNWARP_DEVICE double cuda_exp10(double a) { return pow(10.0, a); }
UNWARP_DEVICE double cuda_normcdf(double a) { return erfc(-a / UNWARP_ROOT_TWO) / 2; }
UNWARP_DEVICE double cuda_fdivide(double a, double b) { return a / b; }
UNWARP_DEVICE float cuda_fdividef(float a, float b) { return a / b; }
UNWARP_DEVICE double cuda_rhypot(double a, double b) { return 1 / hypot(a, b); }
UNWARP_DEVICE double cuda_norm3d(double a, double b, double c) { return hypot(hypot(a, b), c); }
UNWARP_DEVICE double cuda_rnorm3d(double a, double b, double c) { return 1 / cuda_norm3d(a, b, c); }
UNWARP_DEVICE double cuda_norm4d(double a, double b, double c, double d) {
  return hypot(hypot(a, b), hypot(c, d));
}
UNWARP_DEVICE double cuda_rnorm4d(double a, double b, double c, double d) {
  return 1 / cuda_norm4d(a, b, c, d);
}

/* The sine, `more` quarter turns further on. Both reductions are exact. */
UNWARP_DEVICE double sine_of_half_turns(double half_turns, int more) {
  const double reduced = fmod(half_turns, 2.0), quarters = rint(2 * reduced);
  const double angle = UNWARP_PI * (reduced - quarters / 2);
  const int quadrant = double_to_int(quarters) + more;
  const double size = quadrant & 1 ? cos(angle) : sin(angle);
  if (size == 0) return more ? 0.0 : copysign(0.0, half_turns);
  return quadrant & 2 ? -size : size;
}
UNWARP_DEVICE double cuda_sinpi(double a) { return sine_of_half_turns(a, 0); }
UNWARP_DEVICE double cuda_cospi(double a) { return sine_of_half_turns(a, 1); }

/* Newton's method, on erf near zero, and elsewhere on the logarithm of erfc, which is concave. */
UNWARP_DEVICE double inverse_of_erf(double value, double tail) {
  if (!(tail > 0)) return tail == 0 ? INFINITY : NAN;
  double root = value <= 0.5 ? value * UNWARP_ROOT_PI / 2 : sqrt(-log(tail)) * 0.99;
  for (int turn = 0; turn < 8; ++turn) {
    const double slope = 2 / UNWARP_ROOT_PI * exp(-root * root), reached = erfc(root);
    root += value <= 0.5 ? (value - erf(root)) / slope : log(reached / tail) * reached / slope;
  }
  return root;
}
UNWARP_DEVICE double cuda_erfinv(double a) {
  return copysign(inverse_of_erf(fabs(a), 1 - fabs(a)), a);
}
UNWARP_DEVICE double cuda_erfcinv(double a) {
  return a < 0.5 ? inverse_of_erf(1 - a, a) : cuda_erfinv(1 - a);
}
UNWARP_DEVICE double cuda_normcdfinv(double a) { return 0 - UNWARP_ROOT_TWO * cuda_erfcinv(2 * a); }

#define UNWARP_FOR_FLOAT(name) \
  UNWARP_DEVICE float cuda_##name##f(float a) { return (float)cuda_##name(a); }
UNWARP_FOR_FLOAT(rcbrt)
UNWARP_FOR_FLOAT(exp10)
UNWARP_FOR_FLOAT(normcdf)
UNWARP_FOR_FLOAT(sinpi)
UNWARP_FOR_FLOAT(cospi)
UNWARP_FOR_FLOAT(erfinv)
UNWARP_FOR_FLOAT(erfcinv)
UNWARP_FOR_FLOAT(normcdfinv)
#undef UNWARP_FOR_FLOAT
UNWARP_DEVICE float cuda_rhypotf(float a, float b) { return (float)cuda_rhypot(a, b); }
UNWARP_DEVICE float cuda_norm3df(float a, float b, float c) { return (float)cuda_norm3d(a, b, c); }
UNWARP_DEVICE float cuda_rnorm3df(float a, float b, float c) {
  return (float)cuda_rnorm3d(a, b, c);
}
UNWARP_DEVICE float cuda_norm4df(float a, float b, float c, float d) {
  return (float)cuda_norm4d(a, b, c, d);
}
UNWARP_DEVICE float cuda_rnorm4df(float a, float b, float c, float d) {
  return (float)cuda_rnorm4d(a, b, c, d);
}

/* The fast forms' edges. A GPU has no power of a negative base, and flushes a tiny reciprocal. */
UNWARP_DEVICE float cuda_fast_powf(float base, float exponent) {
  return base < 0 ? NAN : powf(base, exponent);
}
UNWARP_DEVICE float __fdividef(float a, float b) {
  return fabsf(b) > 0x1p126f ? a * copysignf(0.0f, b) : a / b;
}
UNWARP_DEVICE float __saturatef(float a) { return a > 0 ? (a < 1 ? a : 1.0f) : 0.0f; }

#endif
