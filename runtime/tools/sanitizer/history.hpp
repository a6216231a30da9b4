// The latest accesses to each word or byte, in memory of a fixed size.
#ifndef UNWARP_TOOLS_HISTORY_HPP
#define UNWARP_TOOLS_HISTORY_HPP

#include <sched.h>

#include <mutex>

#include "buffer.hpp"

namespace unwarp::tools {

enum class Kind : uint8_t {
  read,
  crowded_read,  // And so has another block, and nothing has written: more reads add nothing.
  volatile_read,
  atomic,
  write,
  repeated_write,  // Over another thread's, with nothing to order the two.
  volatile_write,
  volatile_update  // Of a value that comes from a volatile read.
};

// One access. Its time also tells its block. All bits are 0 if there has been none.
class Record {
 public:
  static constexpr unsigned time_bits = 30, site_bits = 21;

  Record() = default;
  Record(uint32_t time, unsigned thread, Kind kind, uintptr_t site)
      : bits_(uint64_t{time} << 34 | uint64_t{thread} << 24 | unsigned(kind) << site_bits |
              site / 4 % (1 << site_bits)) {}

  explicit operator bool() const { return bits_; }
  uint32_t time() const { return bits_ >> 34; }
  unsigned thread() const { return bits_ >> 24 & 1023; }
  Kind kind() const { return Kind(bits_ >> site_bits & 7); }
  uintptr_t site() const;

  Record as(Kind kind) const {
    Record other;
    other.bits_ = (bits_ & ~(uint64_t{7} << site_bits)) | unsigned(kind) << site_bits;
    return other;
  }

  bool is_plain_read() const { return kind() <= Kind::crowded_read; }
  bool is_plain_write() const { return kind() == Kind::write || kind() == Kind::repeated_write; }
  bool is_write() const { return kind() >= Kind::write; }
  bool is_volatile() const {
    return kind() == Kind::volatile_read || kind() >= Kind::volatile_write;
  }
  bool is_plain() const { return is_plain_read() || is_plain_write(); }

 private:
  uint64_t bits_;
};

// Reads and atomics do not conflict with their like, so there may be many. Two of them are kept.
struct Cell {
  Record write, first, second;
};

struct Page {
  static constexpr size_t cell_count = 64;

  void lock() {
    for (unsigned tries = 0; is_locked.exchange(true, std::memory_order_acquire);)
      while (is_locked.load(std::memory_order_relaxed))
        if (++tries > 200) sched_yield();
  }
  void unlock() { is_locked.store(false, std::memory_order_release); }

  std::atomic<bool> is_locked;
  uint64_t number;
  Cell cells[cell_count];
};

// Buffers get consecutive page numbers as a run first uses them. Numbers share a page once there
// are too many, and the newcomer wipes it, which can hide a race but cannot make one up.
class History {
 public:
  explicit History(size_t page_count);

  void start_run();

  // The number of the buffer's first page, and how many low bits of an offset a cell covers.
  // A buffer's cells are words until something accesses a part of one.
  std::pair<uint64_t, unsigned> layout(Buffer& buffer, size_t offset, size_t bytes) {
    if (const uint64_t first = buffer.byte_pages.load(std::memory_order_relaxed); first >= lowest_)
      return {first, 0};
    if ((offset | bytes) % 4) return {place(buffer.byte_pages, buffer.bytes), 0};
    const uint64_t first = buffer.word_pages.load(std::memory_order_relaxed);
    return {first >= lowest_ ? first : place(buffer.word_pages, (buffer.bytes + 3) / 4), 2};
  }

  Page& page(uint64_t number) const { return pages_[number & (page_count_ - 1)]; }

  // Makes a page, which is locked if it need be, that of this number.
  void claim(const Buffer& buffer, uint64_t number) const;

 private:
  uint64_t place(std::atomic<uint64_t>& first, size_t cells);

  Page* const pages_;
  const size_t page_count_;
  uint64_t lowest_ = 0, next_ = 0;
  std::mutex mutex_;
};

}  // namespace unwarp::tools

#endif
