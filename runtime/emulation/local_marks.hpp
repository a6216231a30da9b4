// What has lately happened to each byte of a core's local memory.
#ifndef UNWARP_EMULATION_LOCAL_MARKS_HPP
#define UNWARP_EMULATION_LOCAL_MARKS_HPP

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "ranges.hpp"

namespace unwarp::emulation {

// One mark for each byte: two flags for copies in flight, and the period between two fences in
// which it was last stored to. A fence therefore costs nothing for each byte.
class LocalMarks {
 public:
  static constexpr uint8_t copy_target = 0x80, copy_source = 0x40;

  explicit LocalMarks(Range memory)
      : memory_(memory),
        marks_(static_cast<uint8_t*>(std::calloc(memory.bytes, 1)), std::free),
        lowest_store_(memory.end()) {}

  Range memory() const { return memory_; }

  // These two decline an access that meets a copy in flight.
  template <class Word>
  bool try_load(uintptr_t address) const {
    return !(word_at<Word>(address) & repeated<Word>(copy_target));
  }
  template <class Word>
  bool try_store(uintptr_t address) {
    if (word_at<Word>(address) & repeated<Word>(flags)) return false;
    const Word marks = repeated<Word>(period_);
    std::memcpy(at(address), &marks, sizeof marks);
    note_store(address);
    return true;
  }

  void store(Range range) {
    std::memset(at(range.start), period_, range.bytes);
    note_store(range.start);
  }

  bool has_unfenced_store(Range range) const {
    return has_stores_ && std::memchr(at(range.start), period_, range.bytes);
  }

  void fence() {
    if (!has_stores_) return;
    has_stores_ = false;
    if (++period_ < copy_source) return;
    forget_stores({lowest_store_, memory_.end() - lowest_store_});
    lowest_store_ = memory_.end();
    period_ = 1;
  }

  // The flags that any byte of the range has.
  uint8_t flags_in(Range range) const {
    uint64_t all = 0;
    uintptr_t address = range.start;
    for (; address + 8 <= range.end(); address += 8) all |= word_at<uint64_t>(address);
    for (; address < range.end(); ++address) all |= *at(address);
    for (int shift : {32, 16, 8}) all |= all >> shift;
    return all & flags;
  }

  void start_copy(Range range, uint8_t flag) { std::memset(at(range.start), flag, range.bytes); }
  void end_copy(Range range) { std::memset(at(range.start), 0, range.bytes); }

 private:
  static constexpr uint8_t flags = copy_target | copy_source;

  template <class Word>
  static Word repeated(uint8_t mark) {
    return static_cast<Word>(mark * 0x0101010101010101u);
  }

  uint8_t* at(uintptr_t address) const { return marks_.get() + (address - memory_.start); }

  template <class Word>
  Word word_at(uintptr_t address) const {
    Word word;
    std::memcpy(&word, at(address), sizeof word);
    return word;
  }

  void note_store(uintptr_t address) {
    has_stores_ = true;
    lowest_store_ = std::min(lowest_store_, address);
  }

  void forget_stores(Range range) {
    uintptr_t address = range.start & ~uintptr_t{7};
    for (; address < range.end(); address += 8) {
      const uint64_t kept = word_at<uint64_t>(address) & repeated<uint64_t>(flags);
      std::memcpy(at(address), &kept, sizeof kept);
    }
  }

  Range memory_;  // Both ends are multiples of 8.
  std::unique_ptr<uint8_t, void (*)(void*)> marks_;
  uintptr_t lowest_store_;
  uint8_t period_ = 1;
  bool has_stores_ = false;
};

}  // namespace unwarp::emulation

#endif
