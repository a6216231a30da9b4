// The maths functions that are too long to be inline. Working in a wider type than the result
// lets plain formulas reach CUDA's error bounds.
#include <cmath>
#include <limits>

#include "unwarp/cuda/math.hpp"

namespace unwarp::detail {
namespace {

template <class Wide>
constexpr Wide pi = Wide(3.14159265358979323846264338327950288L);
template <class Wide>
constexpr Wide root_pi = Wide(1.77245385090551602729816748334114518L);
template <class Wide>
constexpr Wide root_two = Wide(1.41421356237309504880168872420969808L);
template <class Wide>
constexpr Wide epsilon = std::numeric_limits<Wide>::epsilon();

// Newton's method doubles the correct digits at each step, so a step this small was the last.
template <class Wide, class Step>
Wide refine(Wide guess, Step step_from) {
  for (int round = 0; round < 10; ++round) {
    const Wide step = step_from(guess);
    guess += step;
    if (std::fabs(step) <= std::sqrt(epsilon<Wide>) * std::fabs(guess)) break;
  }
  return guess;
}

template <class Wide>
Wide erf_slope(Wide at) {
  return 2 / root_pi<Wide> * std::exp(-at * at);
}

// Solves erf(root) = value, for |value| <= 1/2, starting from the Maclaurin series.
template <class Wide>
Wide invert_centre(Wide value) {
  if (value == 0) return value;
  const Wide linear = value * root_pi<Wide> / 2, square = linear * linear;
  return refine(linear * (1 + square * (Wide(1) / 3 + square * Wide(7) / 30)),
                [=](Wide root) { return (value - std::erf(root)) / erf_slope(root); });
}

// Solves erfc(root) = tail, for tail <= 1/2. It starts from Winitzki's approximation and works on
// the logarithm, which is nearly a parabola.
template <class Wide>
Wide invert_tail(Wide tail) {
  if (tail < 0) return NAN;
  if (tail == 0) return INFINITY;
  constexpr Wide shape = Wide(0.147);
  const Wide logarithm = std::log(tail * (2 - tail));
  const Wide middle = 2 / (pi<Wide> * shape) + logarithm / 2;
  return refine(std::sqrt(std::sqrt(middle * middle - logarithm / shape) - middle), [=](Wide root) {
    const Wide reached = std::erfc(root);
    return std::log(reached / tail) * reached / erf_slope(root);
  });
}

// The power series has only positive terms, so it is accurate until the result overflows.
template <class Wide>
Wide modified_bessel(int order, Wide value) {
  if (std::isnan(value)) return value;
  Wide term = order == 0 ? 1 : value / 2;
  if (std::fabs(value) > 720) return term * Wide(INFINITY);
  Wide sum = term;
  for (int number = 1; std::fabs(term) > epsilon<Wide> * std::fabs(sum); ++number) {
    term *= value / (2 * number) * value / (2 * (number + order));
    sum += term;
  }
  return sum;
}

}  // namespace

template <class Wide>
Wide Special<Wide>::erfinv(Wide value) {
  if (std::fabs(value) <= Wide(0.5)) return invert_centre(value);
  return std::copysign(invert_tail(1 - std::fabs(value)), value);
}

template <class Wide>
Wide Special<Wide>::erfcinv(Wide value) {
  return value < Wide(0.5) ? invert_tail(value) : erfinv(1 - value);
}

template <class Wide>
Wide Special<Wide>::erfcx(Wide value) {
  if (!(value > 10)) return std::exp(value * value) * std::erfc(value);
  Wide term = 1, sum = 1;  // The asymptotic series. From 10 on, its terms get small enough.
  for (int number = 1; std::fabs(term) > epsilon<Wide>; ++number) {
    term *= (1 - 2 * number) / (2 * value * value);
    sum += term;
  }
  return sum / (value * root_pi<Wide>);
}

template <class Wide>
Wide Special<Wide>::normcdf(Wide value) {
  return std::erfc(-value / root_two<Wide>) / 2;
}

template <class Wide>
Wide Special<Wide>::normcdfinv(Wide value) {
  return 0 - root_two<Wide> * erfcinv(2 * value);  // Subtracting keeps the median at +0.
}

template <class Wide>
Wide Special<Wide>::cyl_bessel_i0(Wide value) {
  return modified_bessel(0, value);
}

template <class Wide>
Wide Special<Wide>::cyl_bessel_i1(Wide value) {
  return modified_bessel(1, value);
}

template struct Special<double>;
template struct Special<long double>;

void sine_and_cosine_of_half_turns(double half_turns, double* sine, double* cosine) {
  // Both reductions are exact, so whole and half numbers give exact zeros.
  int quarter_turns = 0;
  const double rest = std::remquo(std::fmod(half_turns, 2.0), 0.5, &quarter_turns);
  constexpr double pi_remainder = double(pi<long double> - pi<double>);
  const double angle = pi<double> * rest;
  const double angle_error = std::fma(pi<double>, rest, -angle) + pi_remainder * rest;
  const double rough_sine = std::sin(angle), rough_cosine = std::cos(angle);
  const double near_sine = rough_sine + angle_error * rough_cosine;
  const double near_cosine = rough_cosine - angle_error * rough_sine;

  const double cycle[] = {near_sine, near_cosine, -near_sine, -near_cosine};
  *sine = cycle[quarter_turns & 3];
  *cosine = cycle[(quarter_turns + 1) & 3];
  if (*sine == 0) *sine = std::copysign(0.0, half_turns);
  if (*cosine == 0) *cosine = 0;
}

}  // namespace unwarp::detail
