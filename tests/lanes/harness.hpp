// What the lanes tests share. Build with -DLANES=lanes32 or -DLANES=lanes16.
#ifndef UNWARP_TESTS_LANES_HARNESS_HPP
#define UNWARP_TESTS_LANES_HARNESS_HPP

#include <cstdio>
#include <unwarp/lanes.hpp>
#include <vector>

using namespace unwarp::LANES;

constexpr int width = sizeof(Lanes<int>) / sizeof(int);

template <class T>
using Limits = std::numeric_limits<T>;

inline long checks = 0, failures = 0;

// Any NaN equals any other; the two zeros differ.
template <class T>
bool same(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return a != a ? b != b : a == b && std::signbit(a) == std::signbit(b);
  } else {
    return a == b;
  }
}

template <class T>
double shown(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return static_cast<double>(reinterpret_cast<std::uintptr_t>(value));
  } else {
    return static_cast<double>(value);
  }
}

template <class T>
__attribute__((noinline)) void expect(T got, T want, const char* what, const char* where,
                                      int lane = 0) {
  ++checks;
  if (same(got, want) || ++failures > 20) return;
  std::printf("FAIL %s, lane %d: got %.17g, want %.17g\n  in %s\n", what, lane, shown(got),
              shown(want), where);
}

#define EXPECT(got, want) expect(got, want, #got, __PRETTY_FUNCTION__)

// `want` is a scalar expression of `lane`. Its type must be the element type of `got`.
#define EXPECT_LANES(got, want)                                    \
  do {                                                             \
    const auto& lanes_ = got;                                      \
    for (int lane = 0; lane < width; ++lane)                       \
      expect(lanes_[lane], want, #got, __PRETTY_FUNCTION__, lane); \
  } while (false)

inline int finish() {
  if (failures == 0) std::printf("PASS %ld\n", checks);
  return failures != 0;
}

inline std::uint64_t random_bits() {
  static std::uint64_t state = 0x9e3779b97f4a7c15;
  state ^= state << 13;
  state ^= state >> 7;
  state ^= state << 17;
  return state;
}

template <class T>
T at(T scalar, int) {
  return scalar;
}

template <class T, int W>
T at(const BasicLanes<T, W>& lanes, int lane) {
  return lanes[lane];
}

template <class T>
T at(Ramp<T> ramp, int lane) {
  return static_cast<T>(static_cast<std::uint64_t>(ramp.first) + lane);
}

template <class T, class Make>
Lanes<T> lanes_of(Make make) {
  Lanes<T> lanes{};
  for (int lane = 0; lane < width; ++lane) lanes.set(lane, static_cast<T>(make(lane)));
  return lanes;
}

template <class T>
std::vector<T> make_edge_values() {
  std::vector<T> values;
  const auto add = [&](auto value) { values.push_back(static_cast<T>(value)); };
  if constexpr (std::is_floating_point_v<T>) {
    for (const T x : {T(0),
                      T(0.3),
                      T(0.5),
                      T(1),
                      T(1.5),
                      T(2.5),
                      T(129.7),
                      T(300),
                      T(70000),
                      T(3e9),
                      T(0x1p23 + 1),
                      T(0x1p31 - 0.5),
                      T(0x1p31),
                      T(0x1p32 - 0.5),
                      T(0x1p32),
                      T(0x1p63),
                      T(1.5e19),
                      T(0x1p64),
                      Limits<T>::denorm_min(),
                      Limits<T>::max(),
                      Limits<T>::infinity(),
                      Limits<T>::quiet_NaN()}) {
      for (const T value : {x, -x, std::nextafter(x, T(0)), -std::nextafter(x, T(0))}) add(value);
    }
  } else {
    for (const int x : {0, 1, 2, 3, 7, 14, 15, 16, 30, 31, 32, 33, 49, 63, 64, 255, 0x1000001}) {
      add(x), add(-x), add(Limits<T>::max() - 1ull * x), add(Limits<T>::min() + 1ull * x);
    }
    // The last rounds wrongly to float by way of double.
    for (const auto x : {0x7ffffff0ull, 1ull << 31, 1ull << 32, 0x4000004000000001ull}) add(x);
    for (int shift = 0; shift < 64; shift += 4) add(random_bits() >> shift);
  }
  return values;
}

template <class T>
const std::vector<T>& edge_values() {
  static const std::vector<T> values = make_edge_values<T>();
  return values;
}

// Over all `start`s, every edge value comes by in every lane.
template <class T>
Lanes<T> edge_lanes(std::size_t start) {
  const auto& values = edge_values<T>();
  return lanes_of<T>([&](int lane) -> T { return values[(start + lane) % values.size()]; });
}

inline const std::vector<Mask>& masks() {
  static const std::vector<Mask> all = [] {
    std::vector<Mask> found;
    const auto add = [&](std::uint64_t bits) {
      found.push_back(Mask::of_bits(static_cast<std::uint32_t>(bits) & Mask::all_bits));
    };
    for (int lane = 0; lane <= width; ++lane) add(~0ull << lane), add(~(~0ull << lane));
    for (int lane = 0; lane < width; lane += 3) add(1u << lane), add(~(1u << lane));
    for (int round = 0; round < 12; ++round) add(random_bits());
    return found;
  }();
  return all;
}

#endif
