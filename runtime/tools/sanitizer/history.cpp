#include "history.hpp"

#include <sys/mman.h>

#include "../reference/image.hpp"
#include "arena.hpp"

namespace unwarp::tools {

// The lowest address in the library that ends with these bits. It is within or just after the call.
uintptr_t Record::site() const {
  static const uintptr_t base = library_segments().front().start;
  return base + (bits_ - base / 4) % (1 << site_bits) * 4;
}

History::History(size_t page_count)
    : pages_(static_cast<Page*>(reserve(page_count * sizeof(Page)))), page_count_(page_count) {}

// Each run starts at the first page again, so that small runs touch little memory.
void History::start_run() { lowest_ = next_ = (next_ / page_count_ + 1) * page_count_; }

uint64_t History::place(std::atomic<uint64_t>& first, size_t cells) {
  std::lock_guard lock(mutex_);
  if (first < lowest_) {
    const size_t pages = (cells + Page::cell_count - 1) / Page::cell_count;
    first = next_;
    // Arrays that are walked side by side must not wipe each other's pages.
    next_ += pages + (pages >= page_count_ / 2 ? page_count_ / 13 : 0);
  }
  return first;
}

void History::claim(const Buffer& buffer, uint64_t number) const {
  Page& claimed = page(number);
  const uint64_t bytes = buffer.byte_pages, words = buffer.word_pages;
  const uint64_t position = number - bytes, coarse = words + position / 4;
  const bool inherits = bytes >= lowest_ && words >= lowest_ &&
                        position < (buffer.bytes + Page::cell_count - 1) / Page::cell_count &&
                        &page(coarse) != &claimed && page(coarse).number == coarse;
  if (inherits) {
    const Cell* source = page(coarse).cells + position % 4 * (Page::cell_count / 4);
    for (size_t cell = 0; cell < Page::cell_count; ++cell) claimed.cells[cell] = source[cell / 4];
    std::atomic_thread_fence(std::memory_order_acquire);
  }
  // That page was not locked, so another thread may have taken it meanwhile.
  if (!inherits || page(coarse).number != coarse)
    std::memset(static_cast<void*>(claimed.cells), 0, sizeof claimed.cells);
  claimed.number = number;
}

}  // namespace unwarp::tools
