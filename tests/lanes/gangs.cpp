// Cutting blocks into gangs, per-gang storage, calls for each lane, and kernel records.
#include <sys/select.h>  // Its select() must not clash with ours.

#include <string>
#include <thread>

#include "harness.hpp"

template <class Gangs>
void check_every_thread_once(const Gangs& gangs, unwarp_dim3 size, unsigned lanes_per_gang) {
  unsigned next = 0, number = 0;
  for (const auto gang : gangs) {
    EXPECT(gang.number, number++);
    EXPECT(next % size.x % width == 0 || lanes_per_gang != 0, true);
    EXPECT(lanes_per_gang == 0 || next == gang.number * lanes_per_gang, true);
    for (int lane = 0; lane < count(gang.mask); ++lane, ++next) {
      EXPECT(gang.mask[lane], true);
      EXPECT(at(gang.thread.x, lane), next % size.x);
      EXPECT(at(gang.thread.y, lane), next / size.x % size.y);
      EXPECT(at(gang.thread.z, lane), next / size.x / size.y);
    }
  }
  EXPECT(next, size.x * size.y * size.z);
  EXPECT(number, gangs.size());
}

void test_every_block_shape() {
  for (unsigned z = 1; z <= 64; ++z) {
    for (unsigned y = 1; y * z <= 1024; ++y) {
      for (unsigned x = 1; x * y * z <= 1024; ++x) {
        const Block block{{}, {x, y, z}, {}, nullptr, 0};
        check_every_thread_once(rows(block), block.size, 0);
        check_every_thread_once(unwarp::lanes32::warps(block), block.size, 32);
      }
    }
  }
}

// Each level takes more than the arena has, and finds its values unmoved afterwards.
void check_nested_storage(int depth) {
  const auto gangs = rows(Block{{}, {1, 1024, 1}, {}, nullptr, 0});
  PerGang<char> small(gangs);
  PerGang<Lanes<double>[9]> large(gangs);
  for (const auto gang : gangs) {
    small[gang] = static_cast<char>(depth);
    for (auto& item : large[gang]) item = 1.0 * gang.number + depth;
  }
  if (depth > 0) check_nested_storage(depth - 1);
  for (const auto gang : gangs) {
    EXPECT(int{small[gang]}, depth);
    EXPECT(cast<std::size_t>(large[gang]) % alignof(Lanes<double>), std::size_t{0});
    EXPECT_LANES(large[gang][8], 1.0 * gang.number + depth);
  }
}

const void* next_storage() {
  const auto gangs = rows(Block{{}, {1, 1, 1}, {}, nullptr, 0});
  return &PerGang<Mask>(gangs)[*gangs.begin()];
}

void test_per_gang_storage() {
  const void* const before = next_storage();
  check_nested_storage(4);
  check_nested_storage(6);
  EXPECT(next_storage(), before);
  std::thread([&] { EXPECT(next_storage() != before, true); }).join();
}

int exchange(int* cell, int value) { return std::exchange(*cell, value); }
float exchange(float* cell, float value) { return std::exchange(*cell, value); }
bool both(bool a, bool b) { return a && b; }
void increment(int* cell) { ++*cell; }

void test_each_lane() {
  const Ramp<int> id{0};
  const Mask odd = id % 2 == 1;
  int cell = -1, cells[width] = {};
  EXPECT_LANES(each_lane<int(int*, int)>(::exchange, odd, &cell, id), lane % 2 ? lane - 2 : 0);
  EXPECT_LANES(each_lane<bool(bool, bool)>(both, odd, id < 9, true), lane % 2 && lane < 9);
  each_lane<void(int*)>(increment, odd, cells + id / 4);
  each_lane<void(int*)>(increment, odd, cells);
  EXPECT(cells[0], 2 + width / 2);
  EXPECT(cells[1], 2);
}

std::string reports;

extern "C" void unwarp_report_assertion(const char* condition, const char* file, unsigned line,
                                        const char* function, unwarp_dim3 block,
                                        unwarp_dim3 thread) {
  reports += std::string(condition) + file + function;
  for (const unsigned n : {line, block.z, thread.x, thread.y}) reports += " " + std::to_string(n);
}

void test_assertions() {
  const Block block{{0, 0, 7}, {4, 1, 1}, {}, nullptr, 0};
  const auto gang = *rows(block).begin();
  fail_assertion(gang.mask & (gang.thread.x > 1u), block, gang.thread, "c", "f", 12u, "k");
  EXPECT(reports == "cfk 12 7 2 0cfk 12 7 3 0", true);
}

// The test's driver checks what this prints.
void test_print() {
  const Ramp<int> id{0};
  print(id < 2, "%d %.1f %s|", id, cast<double>(id) / 2.0, "text");
  print(id < 2, select(id == 0, +"first|", +"second\n"));
}

void kernel(const Block& block, char a, double b, double* out, int (&table)[], const int& scale) {
  *out = a + b + table[block.index.x] * scale;
}

void empty_kernel(const Block&) {}

void test_describe() {
  constexpr unwarp_kernel record = unwarp::describe<kernel, 3>("kernel", 16, 256);
  static_assert(record.parameter_count == 3 && record.max_threads == 256);
  static_assert(record.parameter_sizes[0] == 1 && record.parameter_sizes[1] == 8);
  static_assert(unwarp::describe<empty_kernel, 0>("empty", 0, 1024).parameter_count == 0);
  char a = 1;
  double b = 0.5, result = 0, *out = &result;
  int table[] = {0, 20}, scale = 3;
  void* const arguments[] = {&a, &b, &out, table, &scale};
  const Block block{{1, 0, 0}, {1, 1, 1}, {2, 1, 1}, nullptr, 0};
  record.run_block(&block, arguments);
  EXPECT(result, 61.5);
}

int main() {
  test_every_block_shape();
  test_per_gang_storage();
  test_each_lane();
  test_assertions();
  test_print();
  test_describe();
  return finish();
}
