// Recognises how a thread uses atomics and `volatile`, where that decides whether a race is meant.
#ifndef UNWARP_TOOLS_IDIOMS_HPP
#define UNWARP_TOOLS_IDIOMS_HPP

#include <array>
#include <optional>

#include "findings.hpp"
#include "history.hpp"

namespace unwarp::tools {

// Tells `v[i] += v[j]`, which computes, from `while (!*flag)`, which tests.
class VolatileUse {
 public:
  Kind note(const Access& access, uintptr_t basic_block) {
    if (reads_ && (basic_block != basic_block_ || access.site <= read_sites_[reads_ - 1]))
      has_tested_ = true, reads_ = 0;
    basic_block_ = basic_block;
    if (access.is_read()) {
      if (reads_ < read_sites_.size()) read_sites_[reads_++] = access.site;
      return Kind::volatile_read;
    }
    if (!reads_) return Kind::volatile_write;
    while (reads_) learn(Fact::feeds_volatile_write, read_sites_[--reads_]);
    return has_tested_ ? Kind::volatile_write : Kind::volatile_update;
  }

  void note_atomic() { has_tested_ = true; }

  // If so, it may have waited for its turn.
  bool has_tested() const { return has_tested_; }

 private:
  std::array<uintptr_t, 4> read_sites_;
  uintptr_t basic_block_ = 0;
  unsigned reads_ = 0;
  bool has_tested_ = false;
};

// A thread that swaps a word, and later puts the old value back, has held a lock. Many locks have
// no fences, and work all the same.
class HeldLocks {
 public:
  void note_swap(uintptr_t address, uint64_t old) {
    held_[next_++ % held_.size()] = {address, old};
  }

  // A volatile store's value is not known.
  bool unlocks(uintptr_t address, std::optional<uint64_t> value = {}) {
    for (auto& lock : held_)
      if (lock.first == address && lock.second == value.value_or(lock.second))
        return lock = {}, true;
    return false;
  }

 private:
  std::array<std::pair<uintptr_t, uint64_t>, 2> held_ = {};
  unsigned next_ = 0;
};

// `old = *p; do old = atomicCAS(p, old, ...)` starts with a plain read that may race.
class SwapSeeds {
 public:
  void note_read(const Access& access) {
    reads_[next_++ % reads_.size()] = {access.address, access.site};
  }

  void note_swap(uintptr_t address) const {
    for (const auto& [read, site] : reads_)
      if (read / 8 == address / 8) learn(Fact::seeds_swap, site);
  }

  void forget() { reads_ = {}; }

 private:
  std::array<std::pair<uintptr_t, uintptr_t>, 4> reads_ = {};
  unsigned next_ = 0;
};

}  // namespace unwarp::tools

#endif
