// Which bytes of a buffer have been written to.
#ifndef UNWARP_TOOLS_SET_BYTES_HPP
#define UNWARP_TOOLS_SET_BYTES_HPP

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace unwarp::tools {

// One bit for each byte, in words that it does not own.
struct SetBytes {
  uint64_t* words = nullptr;

  static size_t words_for(size_t bytes) { return bytes / 64 + 1; }

  explicit operator bool() const { return words; }

  bool all(size_t offset, size_t bytes) const {
    return each_word(offset, bytes, [](uint64_t& word, uint64_t mask) { return !(~word & mask); });
  }

  bool none(size_t offset, size_t bytes) const {
    return each_word(offset, bytes, [](uint64_t& word, uint64_t mask) { return !(word & mask); });
  }

  // For bytes whose neighbours no other OS thread is setting.
  void set_alone(size_t offset, size_t bytes) const {
    each_word(offset, bytes, [](uint64_t& word, uint64_t mask) { return word |= mask, true; });
  }

  void set(size_t offset, size_t bytes) const {
    each_word(offset, bytes, [](uint64_t& word, uint64_t mask) {
      if (~word & mask) __atomic_fetch_or(&word, mask, __ATOMIC_RELAXED);
      return true;
    });
  }

  void clear(size_t bytes) const { std::memset(words, 0, words_for(bytes) * sizeof *words); }

  void copy(size_t offset, SetBytes source, size_t source_offset, size_t bytes) const {
    each_word(offset, bytes, [&](uint64_t& word, uint64_t mask) {
      const unsigned shift = source_offset % 64, count = __builtin_popcountll(mask);
      uint64_t bits = source.words[source_offset / 64] >> shift;
      if (shift + count > 64) bits |= source.words[source_offset / 64 + 1] << (64 - shift);
      word = (word & ~mask) | (bits << __builtin_ctzll(mask) & mask);
      source_offset += count;
      return true;
    });
  }

 private:
  // Stops when `visit` gives false.
  template <class Visit>
  __attribute__((always_inline)) bool each_word(size_t offset, size_t bytes, Visit visit) const {
    const auto mask = [](size_t first, size_t count) {
      return ~uint64_t{0} >> (64 - count) << first;
    };
    if (__builtin_expect(bytes && offset % 64 + bytes <= 64, 1))
      return visit(words[offset / 64], mask(offset % 64, bytes));
    for (size_t count; bytes; offset += count, bytes -= count) {
      count = std::min(bytes, 64 - offset % 64);
      if (!visit(words[offset / 64], mask(offset % 64, count))) return false;
    }
    return true;
  }
};

}  // namespace unwarp::tools

#endif
