#include "arena.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "errors.hpp"

namespace unwarp::tools {
namespace {

constexpr size_t page_bytes = 64 << 10;  // The largest that a machine may have.

void* map_zeros(uintptr_t fixed, size_t bytes) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (fixed ? MAP_FIXED : 0);
  void* memory = mmap(reinterpret_cast<void*>(fixed), bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  madvise(memory, bytes, MADV_NOHUGEPAGE);
  madvise(memory, bytes, MADV_DONTDUMP);
  return memory;
}

[[noreturn]] void lack_address_space() {
  runtime::fatal("the sanitizer cannot reserve address space; lift `ulimit -v`");
}

uintptr_t whole_pages(uintptr_t bytes) {
  return (bytes + page_bytes - 1) / page_bytes * page_bytes;
}

}  // namespace

void* reserve(size_t bytes) {
  if (void* memory = map_zeros(0, bytes)) return memory;
  lack_address_space();
}

Arena::Arena() {
  void* memory;
  for (bytes_ = size_t{1} << 45; !(memory = map_zeros(0, bytes_)); bytes_ /= 2)
    if (bytes_ < page_bytes) lack_address_space();
  start_ = next_ = reinterpret_cast<uintptr_t>(memory);
}

uintptr_t Arena::take(size_t bytes) {
  // The first gaps are wider than any 32-bit index of 16-byte elements. A million of them fit.
  const size_t gap = std::max(bytes_ / 16 / (16 + taken_++), page_bytes);
  for (int laps = 0; laps < 2;) {
    // Staggered, or all arrays would compete for the same cache sets.
    const uintptr_t start = whole_pages(next_ + gap) + taken_ * 4352 % page_bytes;
    const uintptr_t end = start + bytes;
    const auto following = ends_.lower_bound(next_);
    if (end + gap > start_ + bytes_) {
      next_ = start_, ++laps;
    } else if (following != ends_.end() && following->first < end + gap) {
      next_ = following->second + 1;
    } else {
      ends_[start] = next_ = end;
      return start;
    }
  }
  return 0;
}

// Mapping the gaps anew too frees the page tables, which outweigh a small allocation.
void Arena::give_back(uintptr_t start) {
  const auto following = ends_.erase(ends_.find(start));
  uintptr_t first = start_, end = start_ + bytes_;
  if (following != ends_.begin()) first = whole_pages(std::prev(following)->second);
  if (following != ends_.end()) end = following->first / page_bytes * page_bytes;
  map_zeros(first, end - first);
}

}  // namespace unwarp::tools
