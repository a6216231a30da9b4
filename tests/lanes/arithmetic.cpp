// Operators and maths functions against scalar code, for every mix of scalars, ramps and lanes.
#include "harness.hpp"

using Exact = __int128;

template <class T>
T expected_quotient(T a, T b) {
  return static_cast<T>(b == 0 ? -1 : Exact{a} / b);
}

template <class T>
T expected_remainder(T a, T b) {
  return static_cast<T>(b == 0 ? a : Exact{a} % b);
}

template <class T>
T expected_left_shift(T a, unsigned amount) {
  return static_cast<T>(amount >= 64 ? 0 : static_cast<std::uint64_t>(a) << amount);
}

template <class T>
T expected_right_shift(T a, unsigned amount) {
  return static_cast<T>(Exact{a} >> (amount > 64 ? 64 : amount));
}

#define A at(a, lane)
#define B at(b, lane)

template <class X, class Y>
void check_comparisons(const X& a, const Y& b) {
  EXPECT_LANES(a == b, A == B);
  EXPECT_LANES(a != b, A != B);
  EXPECT_LANES(a < b, A < B);
  EXPECT_LANES(a <= b, A <= B);
  EXPECT_LANES(a > b, A > B);
  EXPECT_LANES(a >= b, A >= B);
  EXPECT(count(a < b) + count(a == b) + count(!(a <= b)), width);
}

template <class T, class X, class Y>
void check_integers(const X& a, const Y& b) {
  using Wrapping = std::uint64_t;
  EXPECT_LANES(a + b, T(Wrapping(A) + B));
  EXPECT_LANES(a - b, T(Wrapping(A) - B));
  EXPECT_LANES(a * b, T(Wrapping(A) * B));
  EXPECT_LANES(a / b, expected_quotient(A, B));
  EXPECT_LANES(a % b, expected_remainder(A, B));
  EXPECT_LANES(a & b, A & B);
  EXPECT_LANES(a | b, A | B);
  EXPECT_LANES(a ^ b, A ^ B);
  EXPECT_LANES(a << cast<int>(b), expected_left_shift(A, B));
  EXPECT_LANES(a >> cast<unsigned>(b), expected_right_shift(A, B));
  EXPECT_LANES(simd::min(a, b), A < B ? A : B);
  EXPECT_LANES(simd::max(a, b), A > B ? A : B);
  check_comparisons(a, b);
}

template <class T, long long Divisor>
void check_constant_divisor(const Lanes<T>& a) {
  EXPECT_LANES(a / T(Divisor), expected_quotient(A, T(Divisor)));
  EXPECT_LANES(a % T(Divisor), expected_remainder(A, T(Divisor)));
}

// Quotients change at multiples of the divisor, so that is where a rounding error would show.
template <class T>
void check_near_multiples() {
  for (int round = 0; round < 20000; ++round) {
    const T b = static_cast<T>(random_bits() >> (32 + round % 32));
    const auto a = lanes_of<T>([&](int lane) {
      const T x = static_cast<T>(random_bits());
      return std::uint64_t(x - expected_remainder(x, b)) + (lane % 3 - 1);
    });
    EXPECT_LANES(a / b, expected_quotient(A, b));
    EXPECT_LANES(a / Lanes<T>(b), expected_quotient(A, b));
  }
}

template <class T>
void test_integers() {
  const auto& values = edge_values<T>();
  for (std::size_t start = 0; start < values.size(); ++start) {
    const Lanes<T> a = edge_lanes<T>(start);
    const Ramp<T> ramp{values[start]};
    EXPECT_LANES(-a, T(-Exact{A}));
    EXPECT_LANES(~a, T(~A));
    EXPECT_LANES(simd::abs(a), T(A > 0 ? A : -Exact{A}));
    check_constant_divisor<T, 7>(a);
    check_constant_divisor<T, 32>(a);
    check_constant_divisor<T, 0>(a);
    check_constant_divisor<T, -1>(a);
    for (const T scalar : values) {
      check_integers<T>(a, Lanes<T>(scalar));
      check_integers<T>(a, scalar);
      check_integers<T>(scalar, ramp);
      check_integers<T>(ramp, scalar);
      EXPECT(divide(ramp.first, scalar), expected_quotient(ramp.first, scalar));
      EXPECT(modulo(ramp.first, scalar), expected_remainder(ramp.first, scalar));
      EXPECT(shift_left(ramp.first, scalar), expected_left_shift(ramp.first, scalar));
      EXPECT(shift_right(ramp.first, scalar), expected_right_shift(ramp.first, scalar));
    }
  }
  check_near_multiples<T>();
}

template <class T>
T expected_min(T a, T b) {
  return a == b ? (std::signbit(a) ? a : b) : std::fmin(a, b);
}

template <class T, class X, class Y>
void check_floats(const X& a, const Y& b) {
  EXPECT_LANES(a + b, A + B);
  EXPECT_LANES(a - b, A - B);
  EXPECT_LANES(a * b, A * B);
  EXPECT_LANES(a / b, A / B);
  EXPECT_LANES(simd::min(a, b), expected_min(A, B));
  EXPECT_LANES(simd::max(a, b), -expected_min(-A, -B));
  EXPECT_LANES(simd::copysign(a, b), std::copysign(A, B));
  EXPECT_LANES(simd::fma(a, b, -(a * b)), std::fma(A, B, -(A * B)));
  check_comparisons(a, b);
}

template <class T>
void test_floats() {
  for (std::size_t start = 0; start < edge_values<T>().size(); ++start) {
    const Lanes<T> a = edge_lanes<T>(start);
    EXPECT_LANES(-a, -A);
    EXPECT_LANES(simd::abs(a), std::fabs(A));
    EXPECT_LANES(simd::sqrt(a), std::sqrt(A));
    EXPECT_LANES(simd::rsqrt(a), 1 / std::sqrt(A));
    EXPECT_LANES(simd::floor(a), std::floor(A));
    EXPECT_LANES(simd::ceil(a), std::ceil(A));
    EXPECT_LANES(simd::trunc(a), std::trunc(A));
    EXPECT_LANES(simd::rint(a), std::rint(A));
    for (const T scalar : edge_values<T>()) {
      check_floats<T>(a, scalar);
      check_floats<T>(scalar, a);
    }
  }
}

void test_compound_assignments() {
  Ramp<int> ramp{5};
  ramp += 9, ramp -= 3;
  static_assert(std::is_same_v<decltype(1 + ramp - 2), Ramp<int>>);
  Lanes<int> x = ramp;
  x *= ramp, x += 1000, x -= ramp, x <<= 3u, x /= 3, x %= 997, x |= 64, x &= ~2, x ^= ramp, x >>= 1;
  const auto scalar = [](int r) {
    return (((((r * r + 1000 - r) << 3) / 3 % 997 | 64) & ~2) ^ r) >> 1;
  };
  EXPECT_LANES(x, scalar(11 + lane));
}

int main() {
  test_integers<int>();
  test_integers<unsigned>();
  test_integers<long long>();
  test_integers<unsigned long>();
  test_floats<float>();
  test_floats<double>();
  test_compound_assignments();
  return finish();
}
