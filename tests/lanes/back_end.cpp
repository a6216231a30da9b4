// A short tour of the operations for which a back end has instructions of its own. It is small
// enough to build with emulated ones.
#include "harness.hpp"

// The indices collide, and those of idle lanes point far outside the table.
template <class T, long Stride, class I>
void check_gather_and_scatter(I first) {
  constexpr int spread = 24;
  for (const Mask mask : masks()) {
    alignas(T) unsigned char table[spread * Stride], wanted[sizeof table];
    for (unsigned char& byte : table) byte = random_bits() % 64;  // Never a NaN.
    std::memcpy(wanted, table, sizeof table);

    const auto index = lanes_of<I>(
        [&](int lane) { return first + (mask[lane] ? random_bits() % spread : 1 << 29); });
    const auto value = lanes_of<T>([](int lane) { return 100 - lane; });
    const auto base = cast<std::uintptr_t>(table) - static_cast<std::uintptr_t>(first) * Stride;
    const auto address = strided<Stride>(cast<T*>(base), index);
    const auto cell = [&](int lane) { return wanted + (index[lane] - first) * Stride; };

    EXPECT_LANES(gather(address, mask), mask[lane] ? *reinterpret_cast<T*>(cell(lane)) : T{});
    scatter(address, value, mask);
    for (int lane = 0; lane < width; ++lane) {
      if (mask[lane]) *reinterpret_cast<T*>(cell(lane)) = value[lane];
    }
    EXPECT(std::memcmp(table, wanted, sizeof table), 0);
  }
}

template <class T>
void check_fields() {
  T from[width][4], to[width][4] = {};
  for (int cell = 0; cell < 4 * width; ++cell) from[cell / 4][cell % 4] = static_cast<T>(cell);
  const Lanes<int> reversed = width - 1 - Ramp<int>{0};
  const auto fields = load_fields<4>(strided<sizeof from[0]>(from[0], reversed), Mask(true));
  for (int field = 0; field < 4; ++field) EXPECT_LANES(fields[field], from[reversed[lane]][field]);
  store_fields(strided<sizeof to[0]>(to[0], reversed), Mask(true), fields[0], fields[1], fields[2],
               fields[3]);
  EXPECT(std::memcmp(from, to, sizeof to), 0);
}

// Records of `Cells` cells that lie side by side, of which the first N are read.
template <class T, int N, int Cells>
void check_packed_fields() {
  T from[width * Cells], to[width * Cells];
  for (int cell = 0; cell < width * Cells; ++cell) from[cell] = static_cast<T>(cell - 50);
  const auto first = Ramp<int>{0} * Cells;
  EXPECT_LANES(load(from + first, Mask(true)), from[lane * Cells]);
  for (const Mask mask : {Mask(true), Mask::of_bits(0x7ffe)}) {
    const auto fields = load_fields<N>(from + first, mask);
    for (int field = 0; field < N; ++field) {
      EXPECT_LANES(select(mask, fields[field], T{}), mask[lane] ? from[lane * Cells + field] : T{});
    }
    if constexpr (N == Cells && N <= 3) {
      std::memset(to, 0, sizeof to);
      if constexpr (N == 2) store_fields(to + first, mask, fields[0], fields[1]);
      if constexpr (N == 3) store_fields(to + first, mask, fields[0], fields[1], fields[2]);
      for (int cell = 0; cell < width * Cells; ++cell)
        EXPECT(to[cell], mask[cell / Cells] ? from[cell] : T{});
    }
  }
}

// Indices that lie close together: rising with gaps, falling, and repeated.
void check_nearby_indices() {
  alignas(64) int table[128], wanted[128];
  for (const Mask mask : masks()) {
    for (const int stride : {1, 4, -1, 0}) {
      const int first = 40 + random_bits() % 16;
      const auto index = lanes_of<int>([&](int lane) {
        return first + (stride > 0 ? 2 * lane - (lane & (stride - 1)) : stride ? -lane : lane / 2);
      });
      for (int cell = 0; cell < 128; ++cell) table[cell] = wanted[cell] = 1000 + cell;
      EXPECT_LANES(load(table + index, mask), mask[lane] ? wanted[index[lane]] : 0);
      store(table + index, Ramp<int>{0}, mask);
      for (int lane = 0; lane < width; ++lane) {
        if (mask[lane]) wanted[index[lane]] = lane;
      }
      EXPECT(std::memcmp(table, wanted, sizeof table), 0);
    }
  }
}

// A lane that has left stays out, though its condition comes to hold again.
template <class T, class Compared>
void check_loop_mask() {
  for (const Mask mask : masks()) {
    const Lanes<Compared> own = cast<Compared>(Ramp<int>{0});
    Lanes<int> turns = 0;
    LoopMask<T> looping = mask;
    for (Compared turn = 0; narrow(looping, own != turn); ++turn) assign(turns, turns + 1, looping);
    EXPECT_LANES(turns, mask[lane] ? lane : 0);
  }
}

// Gangs whose numbers all fit an int, or nearly.
template <class To, class From>
void check_small_casts() {
  for (const double first : {-0x1p31 - 20, -0x1p30, -9.5, 0.0, 0x1p24, 0x1p30 - 300, 0x1p31 - 20}) {
    const auto x = lanes_of<From>([&](int lane) { return cast<From>(first + 1.25 * lane); });
    EXPECT_LANES(cast<To>(x), cast<To>(x[lane]));
  }
}

template <class Integer, class Float>
void check_small_casts_both_ways() {
  check_small_casts<Integer, Float>();
  check_small_casts<Float, Integer>();
}

// Edge values, moved under masks, compared and blended.
template <class T>
void check_masks() {
  const Lanes<T> a = edge_lanes<T>(0), b = edge_lanes<T>(1);
  for (const Mask mask : masks()) {
    T cells[width];
    store(cells + Ramp<int>{0}, b, Mask(true));
    store(cells + Ramp<int>{0}, a, mask);
    EXPECT_LANES(select(mask, a, b), cells[lane]);
    EXPECT_LANES(load(cells + Ramp<int>{0}, mask), mask[lane] ? a[lane] : T{});
  }
  EXPECT_LANES(a < b, a[lane] < b[lane]);
  EXPECT_LANES(a != b, a[lane] != b[lane]);
}

template <class From, class... To>
void check_edge_casts() {
  for (std::size_t start = 0; start < edge_values<From>().size(); start += width) {
    const Lanes<From> x = edge_lanes<From>(start);
    ([&] { EXPECT_LANES(cast<To>(x), cast<To>(x[lane])); }(), ...);
  }
}

int main() {
  check_masks<signed char>();
  check_masks<unsigned short>();
  check_masks<float>();
  check_masks<unsigned long>();
  check_edge_casts<float, int, unsigned, long, double>();
  check_edge_casts<double, int, unsigned, unsigned long, float>();
  check_edge_casts<unsigned long, int, float>();
  check_gather_and_scatter<float, 4>(-7);
  check_gather_and_scatter<int, 8>(0x7ffffff8u);
  check_gather_and_scatter<int, 12>(0xc0000000u);
  check_gather_and_scatter<float, 4>(-(1L << 40));
  check_gather_and_scatter<double, 8>(-7);
  check_gather_and_scatter<long long, 8>(0xc0000000u);
  check_gather_and_scatter<double, 24>(1ULL << 40);
  check_gather_and_scatter<short, 2>(3);
  check_fields<float>();
  check_fields<long>();
  check_packed_fields<signed char, 3, 3>();
  check_packed_fields<short, 3, 3>();
  check_packed_fields<float, 2, 2>();
  check_packed_fields<float, 3, 4>();
  check_packed_fields<double, 3, 3>();
  check_nearby_indices();
  check_loop_mask<int, float>();
  check_loop_mask<int, long>();
  check_loop_mask<long, double>();
  check_small_casts_both_ways<long, float>();
  check_small_casts_both_ways<long, double>();
  check_small_casts_both_ways<unsigned long, float>();
  check_small_casts_both_ways<unsigned long, double>();
  return finish();
}
