// Casts, masks and selection.
#include "harness.hpp"

// PTX's cvt.rzi, spelled differently from the library.
template <class To, class From>
To expected_cast(From x) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> &&
                !std::is_same_v<To, bool>) {
    using Register = std::conditional_t<std::is_signed_v<To>, int, unsigned>;
    using Wide = std::conditional_t<sizeof(To) == 8, To, Register>;
    if (x != x) return To(sizeof(To) == 8 ? 1ull << 63 : sizeof(From) == 8 ? 1ull << 31 : 0);
    const auto whole = static_cast<__int128>(std::fmax(-1e30, std::fmin(x, 1e30)));
    if (whole < Limits<Wide>::min()) return To(Limits<Wide>::min());
    return whole > Limits<Wide>::max() ? To(Limits<Wide>::max()) : To(whole);
  } else {
    return static_cast<To>(x);
  }
}

template <class To, class From>
void check_cast() {
  const auto& values = edge_values<From>();
  for (std::size_t start = 0; start < values.size(); ++start) {
    const From scalar = values[start];
    const Lanes<From> x = edge_lanes<From>(start);
    EXPECT(cast<To>(scalar), expected_cast<To>(scalar));
    EXPECT_LANES(cast<To>(x), expected_cast<To>(x[lane]));
    if constexpr (sizeof(To) < 4) {  // Reading a lane would hide stray high bits.
      EXPECT_LANES(cast<int>(cast<To>(x)), int{expected_cast<To>(x[lane])});
    }
    if constexpr (std::is_integral_v<From> && sizeof(From) >= 4) {
      const Ramp<From> ramp{scalar};
      EXPECT_LANES(cast<To>(ramp), expected_cast<To>(at(ramp, lane)));
    }
  }
}

template <class... T>
struct Types {
  template <class From>
  static void check_from() {
    (check_cast<T, From>(), ...);
    const Lanes<From> a = edge_lanes<From>(0), b = edge_lanes<From>(7);
    for (const Mask mask : masks()) {
      Lanes<From> target = b;
      assign(target, a[3], mask);
      EXPECT_LANES(target, mask[lane] ? a[3] : b[lane]);
      EXPECT_LANES(select(mask, a, b), mask[lane] ? a[lane] : b[lane]);
    }
  }

  static void check_all() { (check_from<T>(), ...); }
};

// Compilers fold constants by rules of their own.
void test_constants_saturate() {
  EXPECT_LANES(cast<int>(Lanes<float>(3e9f)), Limits<int>::max());
  EXPECT_LANES(cast<int>(Lanes<double>(-3e9)), Limits<int>::min());
  EXPECT_LANES(cast<unsigned>(Lanes<float>(-5.0f)), 0u);
  EXPECT_LANES(cast<unsigned>(Lanes<double>(5e9)), Limits<unsigned>::max());
}

void test_bit_casts() {
  const auto floats = edge_lanes<float>(0);
  EXPECT(bit_cast<unsigned>(-2.5f), 0xc0200000u);
  EXPECT_LANES(bit_cast<int>(floats), bit_cast<int>(floats[lane]));
  EXPECT_LANES(bit_cast<double>(Ramp<long>{0x4330000000000000}), 0x1p52 + lane);
  EXPECT_LANES(cast<int>(bit_cast<short>(Lanes<unsigned short>(0xfffe))), -2);
}

void test_masks() {
  for (const Mask a : masks()) {
    const Mask b = Mask::of_bits(static_cast<std::uint32_t>(random_bits()) & Mask::all_bits);
    EXPECT_LANES(a & b, a[lane] && b[lane]);
    EXPECT_LANES(a | b, a[lane] || b[lane]);
    EXPECT_LANES(a != b, a[lane] != b[lane]);
    EXPECT_LANES(a == b, a[lane] == b[lane]);
    EXPECT_LANES(true ^ a, !a[lane]);
    EXPECT_LANES(a == false, !a[lane]);
    EXPECT(count(a) + count(!a), width);
    EXPECT(none(~a), count(a) == width);
    Mask narrowed = a;
    EXPECT(narrow(narrowed, b), (a.bits & b.bits) != 0);
    EXPECT(narrowed.bits, a.bits & b.bits);
    EXPECT(narrow(narrowed, false), false);
  }
}

void test_pointers() {
  static int table[4][width];
  const Mask odd = Ramp<int>{0} % 2 == 1;
  const Lanes<int*> some = select(odd, table[1] + Ramp<int>{0}, nullptr);
  const Lanes<const void*> erased = some;
  EXPECT_LANES(some, lane % 2 ? &table[1][lane] : nullptr);
  EXPECT_LANES(cast<int*>(erased), some[lane]);
  EXPECT_LANES(cast<bool>(some), lane % 2 == 1);
  EXPECT_LANES(some == nullptr, lane % 2 == 0);
  EXPECT_LANES(&table[1][4] < some, lane % 2 == 1 && lane > 4);
  EXPECT_LANES(cast<int*>(cast<long long>(some)), some[lane]);
  EXPECT_LANES(select(odd, table[0], table[2]), &table[lane % 2 ? 0 : 2][0]);
  const auto rows = pointers(table + Ramp<unsigned>{0} % 4u);
  EXPECT_LANES(offset<int>(rows, 8L), &table[lane % 4][2]);
  EXPECT_LANES(offset<int>(rows, Ramp<long>{0} * 4L), &table[lane % 4][lane]);
  EXPECT_LANES(pointers(strided<8>(table[3], -Ramp<int>{0})), &table[0][0] + 3 * width - 2 * lane);
}

int main() {
  Types<bool, signed char, unsigned char, short, unsigned short, int, unsigned, long,
        unsigned long long, float, double>::check_all();
  check_cast<char, float>();
  check_cast<long long, char>();
  test_constants_saturate();
  test_bit_casts();
  test_masks();
  test_pointers();
  return finish();
}
