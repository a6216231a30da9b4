// Warp operations against the definitions in CUDA's programming guide.
#include "harness.hpp"

template <class T, class Operand, class Width>
void check_shuffles(Mask active, const Lanes<T>& value, const Operand& operand, const Width& size) {
  const auto from = [&](int source) { return active[source] ? value[source] : T{}; };
  const auto amount = [&](int lane) { return at(operand, lane) & 31; };
  const auto position = [&](int lane) { return lane % at(size, lane); };
  const auto start = [&](int lane) { return lane - position(lane); };
  const auto within = [&](int lane, int source) {
    return source < start(lane) + at(size, lane) ? source : lane;
  };
  EXPECT_LANES(shuffle(active, value, operand, size),
               from(start(lane) + amount(lane) % at(size, lane)));
  EXPECT_LANES(shuffle_up(active, value, cast<unsigned>(operand), size),
               from(position(lane) >= amount(lane) ? lane - amount(lane) : lane));
  EXPECT_LANES(shuffle_down(active, value, cast<unsigned>(operand), size),
               from(within(lane, lane + amount(lane))));
  EXPECT_LANES(shuffle_xor(active, value, operand, size), from(within(lane, lane ^ amount(lane))));
}

template <class T>
void test_shuffles() {
  const auto value = lanes_of<T>([](int) { return random_bits(); });
  const auto sizes = lanes_of<int>([](int lane) { return lane < 16 ? 16 : 4; });
  for (const Mask active : masks()) {
    const auto operands = lanes_of<int>([](int) { return random_bits(); });
    for (int size = 1; size <= 32; size *= 2) {
      for (int operand = -2; operand < 35; ++operand) check_shuffles(active, value, operand, size);
      check_shuffles(active, value, operands, size);
    }
    check_shuffles(active, value, Ramp<int>{3}, sizes);
  }
}

template <class Members>
void check_collectives(Mask active, const Members& members) {
  const auto where = [&](int lane, auto holds) {
    unsigned bits = 0;
    for (int other = 0; other < 32; ++other) {
      if (active[other] && at(members, lane) >> other & 1 && holds(other)) bits |= 1u << other;
    }
    return bits;
  };
  for (const Mask predicate : masks()) {
    const auto ayes = [&](int lane) { return where(lane, [&](int i) { return predicate[i]; }); };
    const auto noes = [&](int lane) { return where(lane, [&](int i) { return !predicate[i]; }); };
    EXPECT_LANES(ballot(active, members, predicate), ayes(lane));
    EXPECT_LANES(vote_any(active, members, predicate), ayes(lane) != 0);
    EXPECT_LANES(vote_all(active, members, predicate), noes(lane) == 0);
    EXPECT_LANES(vote_uniform(active, members, predicate), ayes(lane) == 0 || noes(lane) == 0);
  }

  // Matching compares bits, so the two zeros differ.
  const auto key = lanes_of<double>([](int lane) { return lane < 12 ? 0.0 : lane % 2 ? -0.0 : 1; });
  const auto matching = [&](int lane, bool equal) {
    return where(lane, [&](int other) { return same(key[other], key[lane]) == equal; });
  };
  EXPECT_LANES(match_any(active, members, key), matching(lane, true));
  EXPECT_LANES(match_all(active, members, key), matching(lane, false) ? 0 : at(members, lane));

  const auto value = lanes_of<int>([](int) { return random_bits() | 0x100; });
  const auto fold = [&](int lane, long total, auto combine) {
    const unsigned bits = where(lane, [](int) { return true; });
    for (int i = 0; i < 32; ++i) total = bits >> i & 1 ? combine(total, value[i]) : total;
    return active[lane] && bits ? static_cast<int>(total) : 0;
  };
#define EXPECT_FOLD(name, identity, combination) \
  EXPECT_LANES(name(active, members, value),     \
               fold(lane, identity, [](long a, long b) { return combination; }))
  EXPECT_FOLD(reduce_add, 0, a + b);
  EXPECT_FOLD(reduce_min, Limits<int>::max(), a < b ? a : b);
  EXPECT_FOLD(reduce_max, Limits<int>::min(), a > b ? a : b);
  EXPECT_FOLD(reduce_and, -1, a & b);
  EXPECT_FOLD(reduce_or, 0, a | b);
  EXPECT_FOLD(reduce_xor, 0, a ^ b);
}

void test_scalar_operands() {
  const Mask half = Ramp<int>{0} < 16;
  EXPECT(active_lanes(half), 0xffffu);
  EXPECT_LANES(shuffle(half, 2.5f, 3, 32), 2.5f);
  EXPECT_LANES(shuffle_down(half, Ramp<int>{10}, 1u, 32), lane < 15 ? 11 + lane : 0);
  EXPECT_LANES(ballot(half, ~0u, true), 0xffffu);
  EXPECT_LANES(match_any(half, 0xff00ffu, 7), 0xffu);
  EXPECT_LANES(reduce_add(half, ~0u, 3u), lane < 16 ? 48u : 0);
}

int main() {
  test_shuffles<int>();
  test_shuffles<double>();
  for (const Mask active : masks()) {
    check_collectives(active, ~0u);
    check_collectives(active, 0x00f0f0ffu);
    check_collectives(active, 0xffu << (Ramp<int>{0} & 24));
  }
  test_scalar_operands();
  return finish();
}
