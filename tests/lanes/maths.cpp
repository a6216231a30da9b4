// The approximate maths functions, against CUDA's error bounds. An argument sets the number of
// gangs that are drawn from each range of inputs. Prints the worst errors.
#include <cstdlib>

#include "accuracy.hpp"

// The C library has no other way to the last digits of these.
long double sine_of_half_turns(long double x, int more_quarters) {
  if (!std::isfinite(x)) return NAN;
  int quarters = 0;
  const long double angle = std::remquo(std::fmod(x, 2.0L), 0.5L, &quarters) * std::acos(-1.0L);
  quarters += more_quarters;
  const long double result =
      (quarters & 1 ? std::cos(angle) : std::sin(angle)) * (quarters & 2 ? -1 : 1);
  return result != 0 ? result : more_quarters ? 0 : std::copysign(0.0L, x);
}

long double normal_distribution(long double x) {
  const long double root = std::sqrt(2.0L), a = -x / root;
  if (!(a > 1 && a < 30)) return std::erfc(a) / 2;
  return std::erfc(a) / 2 * std::exp(std::fma(a, a, -(x * x / 2)) - std::fma(x, x, -(x * x)) / 2);
}

#define SUBJECT(name, bound, reference, ...)                                                \
  Subject<T> {                                                                              \
    #name, bound,                                                                           \
        [](const Lanes<T>& x, [[maybe_unused]] const Lanes<T>& y, Mask active) {            \
          return simd::name(__VA_ARGS__, active);                                           \
        },                                                                                  \
        [](T x, [[maybe_unused]] T y) { return simd::name(__VA_ARGS__); },                  \
        [](Precise<T> x, [[maybe_unused]] Precise<T> y) -> Precise<T> { return reference; } \
  }
#define OF_ONE(name, bound) SUBJECT(name, bound, std::name(x), x)
#define OF_TWO(name, bound) SUBJECT(name, bound, std::name(x, y), x, y)

template <class T>
void measure(Subject<T> subject) {
  sweep(subject);
  std::printf("%s %s %.2f\n", sizeof(T) == 4 ? "float" : "double", subject.name, subject.worst);
}

template <class T>
std::vector<Subject<T>> subjects() {
  const auto bound = [](double for_float, double for_double) {
    return sizeof(T) == 4 ? for_float : for_double;
  };
  return {
      OF_ONE(exp, bound(2, 1)),
      OF_ONE(exp2, bound(2, 1)),
      SUBJECT(exp10, bound(2, 1), std::pow(10, x), x),
      OF_ONE(expm1, 1),
      OF_ONE(log, 1),
      OF_ONE(log2, 1),
      OF_ONE(log10, bound(2, 1)),
      OF_ONE(log1p, 1),
      OF_ONE(sin, 2),
      OF_ONE(cos, 2),
      OF_ONE(tan, bound(4, 2)),
      SUBJECT(sinpi, bound(1, 2), sine_of_half_turns(x, 0), x),
      SUBJECT(cospi, bound(1, 2), sine_of_half_turns(x, 1), x),
      OF_ONE(asin, 2),
      OF_ONE(acos, 2),
      OF_ONE(atan, 2),
      OF_TWO(atan2, bound(3, 2)),
      OF_ONE(sinh, bound(3, 2)),
      OF_ONE(cosh, bound(2, 1)),
      OF_ONE(tanh, bound(2, 1)),
      OF_ONE(erf, 2),
      OF_ONE(erfc, bound(4, 5)),
      SUBJECT(normcdf, 5, normal_distribution(x), x),
      OF_ONE(cbrt, 1),
      OF_TWO(hypot, bound(3, 2)),
      OF_TWO(fmod, 0),
      OF_ONE(logb, 0),
  };
}

// A uniform exponent may take a short cut, so each kind is measured by itself.
template <class T>
void check_powers() {
  // glibc's powl is wrong for an infinite base and an exponent of -2^63.
  Subject<T> power = SUBJECT(pow, sizeof(T) == 4 ? 4 : 2,
                             std::isinf(x) ? std::pow(T(x), T(y)) : std::pow(x, y), x, y);
  power.of_one = [](T x, T y) { return simd::pow(x, Lanes<T>(y), Mask(true))[0]; };
  measure(power);
  power.of_one = [](T x, T y) { return simd::pow(x, y); };
  power.of_gang = [](const Lanes<T>& x, const Lanes<T>& y, Mask active) {
    return simd::pow(x, y[0], active);
  };
  for (T y = -2; y <= 6; y += 0.5) {
    for (std::size_t start = 0; start < edge_values<T>().size(); start += width) {
      power.check(edge_lanes<T>(start), y);
    }
    power.sample(any_number<T>, [=](T) { return y; });
    power.sample([] { return between(1, 2); }, [=](T) { return y; });
  }
  std::printf("%s uniform pow %.2f\n", sizeof(T) == 4 ? "float" : "double", power.worst);
}

template <class T>
void check_exact_results() {
  const auto pow = [](T x, T y) { return simd::pow(x, Lanes<T>(y), Mask(true))[0]; };
  for (int k = Limits<T>::min_exponent - Limits<T>::digits; k < Limits<T>::max_exponent; ++k) {
    const T power = std::ldexp(T{1}, k);
    EXPECT(simd::exp2(T(k)), power), EXPECT(pow(2, k), power), EXPECT(pow(0.5, -k), power);
    EXPECT(simd::log2(power), T(k));
  }
  for (int base = 2; base < 300; ++base) {
    T power = 1;
    for (int k = 0; power < 1 / Limits<T>::epsilon(); ++k, power *= base) {
      EXPECT(pow(base, k), power), EXPECT(pow(-base, k), k % 2 ? -power : power);
      if (k == 2) EXPECT(pow(power, 0.5), T(base));
      if (k == 3) EXPECT(simd::cbrt(power), T(base));
    }
  }
  T power = 1;
  for (int k = 0; k <= (sizeof(T) == 4 ? 10 : 22); ++k, power *= 10) {
    EXPECT(pow(10, k), power), EXPECT(simd::exp10(T(k)), power), EXPECT(simd::log10(power), T(k));
  }
  for (const T x : edge_values<T>()) {
    EXPECT(pow(x, 2), x * x), EXPECT(pow(x, 1), x);
    for (const int k : {0, 5, -5, 126, -127, 128, -150, 1022, -1023, 1024, -2100, 0x7fffffff}) {
      EXPECT(simd::ldexp(x, T(k)), std::ldexp(x, k));
    }
  }
  const T zero = 0, one = 1, pi = std::acos(-1.0L);
  EXPECT(simd::exp(zero), one), EXPECT(simd::cos(zero), one), EXPECT(simd::cosh(zero), one);
  EXPECT(simd::erfc(zero), one), EXPECT(simd::normcdf(zero), one / 2);
  EXPECT(simd::acos(-one), pi), EXPECT(simd::asin(one), pi / 2), EXPECT(simd::atan(one), pi / 4);
  EXPECT(simd::atan2(zero, -one), pi), EXPECT(simd::atan2(one, zero), pi / 2);
  EXPECT(simd::sin(pi / 2), one), EXPECT(simd::cos(pi), -one), EXPECT(simd::cospi(one), -one);
  EXPECT(simd::tanh(Limits<T>::infinity()), one), EXPECT(simd::erf(Limits<T>::infinity()), one);
  EXPECT(simd::expm1(-Limits<T>::infinity()), -one), EXPECT(simd::hypot(T{3}, T{4}), T{5});
}

void check_fast_intrinsics() {
  using T = float;
  Subject<T> exponential = SUBJECT(fast_exp, 2, std::exp(x), x);
  exponential.leeway = [](T x, T) { return std::floor(std::abs(1.173 * x)); };
  measure(exponential);
  Subject<T> sine = SUBJECT(fast_sin, 0, std::sin(x), x),
             cosine = SUBJECT(fast_cos, 0, std::cos(x), x);
  sine.absolute_bound = std::exp2(-21.41), cosine.absolute_bound = std::exp2(-21.19);
  measure(sine), measure(cosine);
  EXPECT(simd::fast_cos(0.0f), 1.0f);
  // exp2f's 2, and what 2 in __log2f and the product's rounding become.
  Subject<T> power = SUBJECT(fast_pow, 2, x < 0 ? NAN : std::pow(x, y), x, y);
  power.leeway = [](T x, T y) { return std::fmin(std::abs(5.0 * y * std::log(x)), 600); };
  measure(power);
}

template <class T>
void check_type() {
  for (const Subject<T>& subject : subjects<T>()) measure(subject);
  check_powers<T>();
  check_exact_results<T>();
}

int main(int count, char** arguments) {
  if (count > 1) gangs_per_range = std::atol(arguments[1]);
  check_type<float>();
  check_type<double>();
  check_fast_intrinsics();
  return finish();
}
