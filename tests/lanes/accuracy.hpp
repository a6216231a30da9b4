// Measures a maths function against a higher precision, and checks its special values.
#ifndef UNWARP_TESTS_LANES_ACCURACY_HPP
#define UNWARP_TESTS_LANES_ACCURACY_HPP

#include <algorithm>
#include <cmath>

#include "harness.hpp"

inline long gangs_per_range = 60;

template <class T>
using Precise = std::conditional_t<sizeof(T) == 4, double, long double>;

// Functions of one argument ignore the second.
template <class T>
struct Subject {
  const char* name;
  double bound;  // CUDA's: how many numbers away from the correctly rounded result.
  Lanes<T> (*of_gang)(const Lanes<T>&, const Lanes<T>&, Mask);
  T (*of_one)(T, T);
  Precise<T> (*reference)(Precise<T>, Precise<T>);
  double (*leeway)(T, T) = nullptr;  // What a fast intrinsic adds to the bound.
  double absolute_bound = 0;         // If there is one, it takes the other's place.
  double worst = 0;                  // In units in the last place, from the true result.

  void check(const Lanes<T>& x, const Lanes<T>& y) {
    const Lanes<T> results = of_gang(x, y, true);
    for (int lane = 0; lane < width; ++lane) judge(results[lane], x[lane], y[lane]);
    // Neither the mask nor being uniform changes a bit.
    const int lane = random_bits() % width;
    const Mask some = Mask::of_bits((random_bits() | 1u << lane) & Mask::all_bits);
    expect(of_gang(x, y, some)[lane], results[lane], "under a mask", name, lane);
    expect(of_one(x[lane], y[lane]), results[lane], "as a scalar", name, lane);
  }

  void judge(T got, T x, T y) {
    const Precise<T> precise = reference(x, y);
    const T want = static_cast<T>(precise);
    const bool is_special = precise == 0 || !std::isfinite(precise);
    bool is_right = same(got, want);
    if (!is_special && absolute_bound != 0) {
      is_right = std::abs(got - precise) <= absolute_bound && std::abs(got) <= 1;
      worst = std::max<double>(worst, std::abs(got - precise) / Limits<T>::epsilon() * 2);
    } else if (!is_special && got == got && std::signbit(got) == std::signbit(want)) {
      using Bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
      const double distance = std::llabs(bit_cast<Bits>(got) - bit_cast<Bits>(want));
      is_right = distance <= bound + (leeway ? leeway(x, y) : 0);
      if (std::isfinite(got) && std::isfinite(want)) note_error(got, precise);
    }
    ++checks;
    if (is_right || ++failures > 20) return;
    std::printf("FAIL %s(%a, %a): got %a, want %a\n", name, x, y, got, want);
  }

  void note_error(T got, Precise<T> precise) {
    const int exponent = std::max(std::ilogb(precise), Limits<T>::min_exponent - 1);
    const double error = std::ldexp(std::abs(got - precise), Limits<T>::digits - 1 - exponent);
    worst = std::max(worst, error);
  }

  template <class MakeX, class MakeY>
  void sample(MakeX x, MakeY y) {
    for (long gang = 0; gang < gangs_per_range; ++gang) {
      const Lanes<T> first = lanes_of<T>([&](int) { return x(); });
      check(first, lanes_of<T>([&](int lane) { return y(first[lane]); }));
    }
  }
};

inline double between(double low, double high) {
  return low + (high - low) * (static_cast<long double>(random_bits()) * 0x1p-64L);
}

template <class T>
T any_number() {
  return bit_cast<T>(
      static_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(random_bits()));
}

// Spread evenly over the binades, with either sign.
inline double of_size(double lowest_exponent, double highest_exponent) {
  const int exponent = std::floor(between(lowest_exponent, highest_exponent));
  return std::ldexp(between(1, 2), exponent) * (random_bits() >> 9 & 1 ? 1 : -1);
}

template <class T>
void sweep(Subject<T>& subject) {
  for (std::size_t start = 0; start < edge_values<T>().size(); start += width) {
    for (const T y : edge_values<T>()) subject.check(edge_lanes<T>(start), y);
  }
  const double log_of_max = std::log(Limits<T>::max());
  const auto moderate = [](T) { return of_size(-4, 4); };
  subject.sample(any_number<T>, [](T) { return any_number<T>(); });
  subject.sample([] { return of_size(-60, 0); }, moderate);
  subject.sample([] { return of_size(-3, 30); }, moderate);
  subject.sample([] { return of_size(-40, 0) * Limits<T>::min() * 0x1p20; },
                 [](T x) { return x * of_size(-2, 2); });
  subject.sample([] { return 1 + of_size(-Limits<T>::digits, -1); }, moderate);
  subject.sample([] { return -1 + of_size(-Limits<T>::digits, -1); }, moderate);
  for (const double limit : {1.0, 2.0, 6.0, 40.0, 1.6 * log_of_max}) {
    subject.sample([=] { return between(-limit, limit); }, moderate);
  }
  // Where angles cancel, and where powers magnify the logarithm's error most.
  subject.sample([] { return std::round(of_size(0, 28)) * (std::acos(-1.0L) / 2); }, moderate);
  subject.sample([] { return between(0.5, 2); },
                 [=](T x) { return between(-1.1, 1.1) * log_of_max / std::log(x); });
  // Where remainders are nearly zero.
  subject.sample([] { return of_size(-4, 4); }, [](T x) { return x / std::round(of_size(0, 30)); });
}

#endif
