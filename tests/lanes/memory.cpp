// Loads and stores. Inactive lanes point into guard pages, so touching one ends the program.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "harness.hpp"

const std::size_t page = sysconf(_SC_PAGESIZE);

char* reserve(std::size_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) std::abort();
  return static_cast<char*>(start);
}

char* open_page(char* start) {
  if (mprotect(start, page, PROT_READ | PROT_WRITE) != 0) std::abort();
  return start;
}

char* const guarded = open_page(reserve(3 * page) + page);

template <class T>
T random_value() {
  const auto bits = static_cast<long long>(random_bits());
  if constexpr (std::is_same_v<T, bool>) return bits & 1;
  return (T)bits;
}

// `where` is the address that scalar code computes for each lane.
template <class T>
struct Access {
  Lanes<T*> where;
  Mask mask;
  Lanes<T> loaded, stored;
  char wanted[1 << 16];

  Access(const Lanes<T*>& addresses, Mask allowed) : where(addresses), mask(allowed), loaded{} {
    stored = lanes_of<T>([](int) { return random_value<T>(); });
    for (int lane = 0; lane < width; ++lane) {
      const std::size_t position = cast<std::size_t>(where[lane]) - cast<std::size_t>(guarded);
      if (position >= page) mask.set(lane, false);
      if (mask[lane]) *where[lane] = random_value<T>();
    }
    std::memcpy(wanted, guarded, page);
    for (int lane = 0; lane < width; ++lane) {
      if (!mask[lane]) continue;
      const T value = stored[lane];
      loaded.set(lane, *where[lane]);
      std::memcpy(wanted + (reinterpret_cast<char*>(where[lane]) - guarded), &value, sizeof value);
    }
  }
};

template <class T, class Address>
void check_access(const Address& address, const Lanes<T*>& where) {
  for (const Mask allowed : masks()) {
    const Access<T> access(where, allowed);
    EXPECT_LANES(load(address, access.mask), access.loaded[lane]);
    store(address, access.stored, access.mask);
    EXPECT(std::memcmp(guarded, access.wanted, page), 0);
  }
}

template <class T, class Index>
Lanes<T*> scalar_addresses(T* base, const Index& index, long stride = sizeof(T)) {
  return lanes_of<T*>([&](int lane) {
    return reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(base) +
                                static_cast<std::uintptr_t>(at(index, lane)) * stride);
  });
}

std::vector<Lanes<long>> index_patterns(long size) {
  std::vector<Lanes<long>> patterns;
  for (const long first : {-5L, 0L, 3L, size - width, size - 9}) {
    const auto add = [&](auto step) {
      patterns.push_back(lanes_of<long>([&](int lane) { return first + step(lane); }));
    };
    add([](int lane) { return lane; });
    add([](int) { return 0; });
    add([](int lane) { return lane / 8; });
    add([](int lane) { return lane % 8; });
    add([](int lane) { return lane % 4; });
    add([](int lane) { return lane == 13 ? 2 : lane; });
    add([](int lane) { return 2 * lane; });
    add([](int lane) { return 20 - lane; });
    add([](int) { return static_cast<long>(random_bits() % 24); });
  }
  return patterns;
}

template <class T, class I>
void test_indexing() {
  T* const base = reinterpret_cast<T*>(guarded);
  for (const auto& pattern : index_patterns(page / sizeof(T))) {
    const Lanes<I> index = cast<I>(pattern);
    const Ramp<I> ramp{index[0]};
    check_access<T>(base + index, scalar_addresses(base, index));
    check_access<T>(base + ramp, scalar_addresses(base, ramp));
    if constexpr (sizeof(I) == 8) {
      check_access<T>(scalar_addresses(base, index), scalar_addresses(base, index));
      check_access<T>(strided<3 * sizeof(T)>(base, ramp),
                      scalar_addresses(base, ramp, 3 * sizeof(T)));
    }
  }
}

// With active lanes on both sides of the wrap, a 32-bit ramp reaches two places 4 GB apart.
template <class I>
void test_wrapping_index() {
  const std::size_t span = std::size_t{1} << 32;
  char* const low = open_page(reserve(span + 2 * page) + page);
  open_page(low + span - page);
  char* const base = low - static_cast<long>(Limits<I>::min());
  for (I before = 0; before < width; ++before) {
    const Ramp<I> ramp{Limits<I>::max() - before};
    const auto first = cast<char>(ramp), second = cast<char>(~ramp);
    store(base + ramp, first, Mask(true));
    EXPECT_LANES(load(base + Lanes<I>(ramp), Mask(true)), first[lane]);
    store(base + Lanes<I>(ramp), second, Mask(true));
    EXPECT_LANES(load(base + ramp, Mask(true)), second[lane]);
    EXPECT_LANES(second, base[at(ramp, lane)]);
  }
}

// Evenly spaced cells, of which the last is the last of its page.
template <class T>
void test_reading_up_to_the_end() {
  T* const end = reinterpret_cast<T*>(guarded + page);
  for (const int step : {2, 3, 4}) {
    const auto index = Ramp<int>{1 - width} * step;
    check_access<T>(end - 1 + index, scalar_addresses(end - 1, Lanes<int>(index)));
  }
  const auto index = Ramp<int>{1 - width} * 4;
  const auto fields = load_fields<3>(end - 3 + index, Mask(true));
  EXPECT(std::memcmp(&static_cast<const T&>(fields[2][width - 1]), end - 1, sizeof(T)), 0);
}

// Indices that are close together as 32-bit words, but lead to places 16 GB apart.
void test_wrapping_neighbours() {
  const std::size_t span = std::size_t{4} << 32;
  char* const low = open_page(reserve(span + page));
  open_page(low + span - page);
  open_page(low + span);
  int* const base = reinterpret_cast<int*>(low) + 8;
  for (const unsigned first : {3u, ~3u}) {
    const auto index = lanes_of<unsigned>([&](int lane) { return lane % 2 ? ~first : first; });
    base[first] = 1, base[~first] = 2;
    EXPECT_LANES(load(base + index, Mask(true)), 1 + lane % 2);
    store(base + index, Ramp<int>{5}, Mask::of_bits(3));
    EXPECT(10 * base[first] + base[~first], 56);
  }
}

void test_uniform_store() {
  for (const Mask mask : masks()) {
    int want = -1, got = -1;
    for (int lane = 0; lane < width; ++lane) want = mask[lane] ? 2 * lane : want;
    store(&got, Ramp<int>{0} * 2, mask);
    EXPECT(got, want);
  }
}

void test_qualified_pointers() {
  volatile float cells[width];
  store(cells + Ramp<int>{0}, 1.5f, Mask(true));
  compiler_fence();
  EXPECT_LANES(load(const_cast<const float*>(cells) + Ramp<int>{0}, Mask(true)), 1.5f);
}

template <class T>
void test_own_arrays() {
  for (const Mask mask : masks()) {
    for (const unsigned spread : {1, 6}) {
      const auto random_lanes = [] { return lanes_of<T>([](int) { return random_value<T>(); }); };
      const auto index = lanes_of<int>(
          [&](int lane) { return mask[lane] ? 5 - random_bits() % spread : 1 << 30; });
      Lanes<T> array[2][3], before[6];
      for (int k = 0; k < 6; ++k) array[k / 3][k % 3] = before[k] = random_lanes();
      EXPECT_LANES(load_own(&array[0][0], index, mask),
                   mask[lane] ? before[index[lane]][lane] : T{});
      const Lanes<T> value = random_lanes();
      store_own(&array[0][0], index, value, mask);
      for (int k = 0; k < 6; ++k) {
        EXPECT_LANES(array[k / 3][k % 3], index[lane] == k ? value[lane] : before[k][lane]);
      }
    }
  }
}

void test_private_objects() {
  struct Record {
    char tag;
    double pair[2];
  };
  Private<Record> record;
  const Lanes<Record*> address = record.address();
  const auto second = offset<double>(address, long{offsetof(Record, pair[1])});
  store(second, cast<double>(Ramp<int>{7}), Mask(true));
  store(offset<char>(address, 0L), 'x', Mask(true));
  EXPECT_LANES(load(second, Mask(true)), 7.0 + lane);
  EXPECT_LANES(load(second, Mask(true)), address[lane]->pair[1]);
}

int main() {
  test_indexing<bool, int>();
  test_indexing<signed char, unsigned>();
  test_indexing<unsigned char, int>();
  test_indexing<short, long>();
  test_indexing<unsigned short, unsigned>();
  test_indexing<int, unsigned long>();
  test_indexing<float, int>();
  test_indexing<float, unsigned>();
  test_indexing<double, long long>();
  test_indexing<long long, unsigned>();
  test_indexing<int*, int>();
  test_wrapping_index<int>();
  test_wrapping_index<unsigned>();
  test_reading_up_to_the_end<unsigned char>();
  test_reading_up_to_the_end<float>();
  test_reading_up_to_the_end<long>();
  test_wrapping_neighbours();
  test_uniform_store();
  test_qualified_pointers();
  test_own_arrays<bool>();
  test_own_arrays<short>();
  test_own_arrays<double>();
  test_private_objects();
  return finish();
}
