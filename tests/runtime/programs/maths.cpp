// The maths that the C library lacks, against long double and within CUDA's bounds in ulps.
#include <unwarp/cuda/device_functions.hpp>

#include <limits>

#include "check.hpp"

using Exact = long double;

const Exact pi = acosl(-1), root_two = sqrtl(2);

template <class Real>
void check_close(const char* name, Real input, Real got, Exact wanted, int ulps) {
  const Real magnitude = std::fabs(Real(wanted));
  const Exact ulp = std::nextafter(magnitude, Real(INFINITY)) - magnitude;
  if (got == Real(wanted) || fabsl(got - Exact(Real(wanted))) <= ulps * ulp) return;
  std::printf("%s(%a) is %a, not %La\n", name, double(input), double(got), wanted);
  std::exit(2);
}

// Compares a function at points spread geometrically from `first` to `last`.
template <class Real, class Function, class Reference>
void sweep(const char* name, Function function, Reference reference, Exact first, Exact last,
           int ulps) {
  for (int point = 0; point <= 150; ++point) {
    const Real input = Real(first * powl(last / first, point / 150.0L));
    check_close<Real>(name, input, function(input), reference(Exact(input)), ulps);
  }
}

#define SWEEP(Real, function, reference, first, last, ulps) \
  sweep<Real>(#function, [](Real at) { return function(at); }, \
              [](Exact at) { return reference; }, first, last, ulps)

#define SWEEP_BOTH(function, reference, first, last, ulps) \
  SWEEP(float, function##f, reference, first, last, ulps); \
  SWEEP(double, function, reference, first, last, ulps)

// The positive root of a monotonic function, by bisection of the exponent and then the digits.
template <class IsBelow>
Exact bisect(IsBelow is_below) {
  Exact low = 1e-400L, high = 100;
  for (int round = 0; round < 80; ++round) {
    const Exact middle = high > 2 * low ? sqrtl(low * high) : (low + high) / 2;
    (is_below(middle) ? low : high) = middle;
  }
  return low;
}

Exact exact_erfcinv(Exact tail) {
  if (tail > 1) return -exact_erfcinv(2 - tail);
  return bisect([=](Exact at) { return tail < 0.5L ? erfcl(at) > tail : erfl(at) < 1 - tail; });
}

Exact exact_erfinv(Exact value) {
  if (value > 0.5L) return exact_erfcinv(1 - value);
  return bisect([=](Exact at) { return erfl(at) < value; });
}

// Laplace's continued fraction.
Exact exact_erfcx(Exact value) {
  Exact denominator = value;
  for (int depth = 400; depth > 0; --depth) denominator = value + depth / (2 * denominator);
  return 1 / (denominator * sqrtl(pi));
}

// The integral over a period, for which the trapezium rule converges geometrically.
Exact exact_bessel(int order, Exact value) {
  Exact sum = 0;
  for (int step = 0; step < 200; ++step) {
    const Exact angle = pi * (step + 0.5L) / 200;
    sum += (expm1l(value * cosl(angle)) + 1 - order) * cosl(order * angle);
  }
  return sum / 200;
}

Exact exact_sinpi(Exact value) {
  const Exact whole = roundl(value);
  return sinl(pi * (value - whole)) * (fmodl(whole, 2) == 0 ? 1 : -1);
}

CASE(roots_and_norms) {
  SWEEP_BOTH(rsqrt, 1 / sqrtl(at), 1e-40, 1e38, 1);
  SWEEP_BOTH(rcbrt, 1 / cbrtl(at), -1e-40, -1e38, 1);
  CHECK(rhypot(3 * 0x1p1000, 4 * 0x1p1000) == 0.2 * 0x1p-1000 && rhypotf(NAN, INFINITY) == 0);
  CHECK(norm3df(0x1p100f, 0x2p100f, 0x2p100f) == 0x3p100f && rnorm3d(2, 3, 6) == 1.0 / 7);
  const float coordinates[] = {1, 1, 1, 2, 3};
  CHECK(normf(5, coordinates) == 4 && rnormf(5, coordinates) == 0.25f);
  CHECK(norm4d(1, 2, 2, 4) == 5 && rnorm4df(1, 1, 1, 1) == 0.5f);
}

CASE(half_turns) {
  SWEEP_BOTH(sinpi, exact_sinpi(at), 1e-30, 1e18, 1);
  SWEEP_BOTH(sinpi, exact_sinpi(at), -0.1, -9, 1);
  SWEEP_BOTH(cospi, exact_sinpi(at + 0.5L), 0.01, 1e9, 1);
  CHECK(sinpi(3.0) == 0 && !signbit(sinpi(3.0)) && signbit(sinpi(-2.0)));
  CHECK(cospif(1.5f) == 0 && !signbit(cospi(0.5)) && cospi(1e300) == 1 && isnan(sinpif(INFINITY)));
}

CASE(inverse_error_functions) {
  SWEEP_BOTH(erfinv, exact_erfinv(at), 1e-40, 0.1, 2);
  SWEEP_BOTH(erfinv, -exact_erfinv(-at), -0.1, -0.9999999, 2);
  SWEEP_BOTH(erfcinv, exact_erfcinv(at), 0.01, 1.9999, 2);
  SWEEP(float, erfcinvf, exact_erfcinv(at), 2e-45, 0.01, 2);
  SWEEP(double, erfcinv, exact_erfcinv(at), 5e-324, 0.01, 2);
  SWEEP_BOTH(normcdfinv, -root_two * exact_erfcinv(2 * at), 0.001, 0.99999, 2);
  CHECK(erfinv(-1.0) == -INFINITY && isnan(erfinvf(1.5f)) && signbit(erfinv(-0.0)));
  CHECK(erfcinv(0.0) == INFINITY && erfcinvf(2) == -INFINITY && isnan(erfcinv(-1.0)));
  CHECK(normcdfinv(0.5) == 0 && normcdfinvf(1) == INFINITY && isnan(normcdfinvf(NAN)));
}

CASE(tails_and_bessel_functions) {
  SWEEP_BOTH(erfcx, exact_erfcx(at), 2, 30, 2);
  SWEEP_BOTH(erfcx, exact_erfcx(at), 30, 1e37, 2);
  SWEEP_BOTH(erfcx, 2 * expl(at * at) - exact_erfcx(-at), -2, -27, 2);
  SWEEP_BOTH(normcdf, expl(-at * at / 2) * exact_erfcx(-at / root_two) / 2, -3, -37, 3);
  SWEEP_BOTH(cyl_bessel_i0, exact_bessel(0, at), 0.001, 715, 3);
  SWEEP_BOTH(cyl_bessel_i1, exact_bessel(1, at), -0.001, -715, 3);
  CHECK(erfcx(0.0) == 1 && erfcxf(INFINITY) == 0 && erfcxf(-INFINITY) == INFINITY);
  CHECK(normcdf(0.0) == 0.5 && normcdff(INFINITY) == 1 && isnan(erfcxf(NAN)));
  CHECK(cyl_bessel_i0(0.0) == 1 && cyl_bessel_i1f(-INFINITY) == -INFINITY);
}

CASE(fast_forms_keep_their_edges) {
  CHECK(__expf(0) == 1 && __log2f(8) == 3 && __exp10f(2) == 100 && __powf(2, 10) == 1024);
  CHECK(isnan(__powf(-2, 2)) && __fdividef(1, 4) == 0.25f && __fdividef(1e38f, 1e38f) == 0);
  CHECK(__saturatef(NAN) == 0 && __saturatef(-1) == 0 && __saturatef(0.5f) == 0.5f);
  float sine, cosine;
  sincos(0.0f, &sine, &cosine);
  CHECK(sine == 0 && cosine == 1);
  static_assert(std::is_same_v<decltype(rsqrt(1.0f) * exp10(1.0f) * sqrt(1.0f)), float>);
}
