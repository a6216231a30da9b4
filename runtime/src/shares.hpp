// Dividing a grid's blocks among threads.
#ifndef UNWARP_SRC_SHARES_HPP
#define UNWARP_SRC_SHARES_HPP

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

#include "waiting.hpp"

namespace unwarp::runtime {

// Each thread owns a run of blocks, the same at every launch, so its data stays in its cache and
// its claims meet no contention. It helps with other shares only once its own is all claimed, so
// the earliest unfinished block is always running, or next for its owner.
class Shares {
 public:
  explicit Shares(unsigned most) : shares_(most) {}

  void deal(uint64_t blocks, unsigned owners, uint64_t longest_range) {
    owners_ = owners;
    longest_range_ = longest_range;
    const uint64_t each = blocks / owners, extra = blocks % owners;
    for (uint64_t owner = 0, first = 0; owner < owners; ++owner) {
      Share& share = shares_[owner];
      share.first = first;
      share.next.store(first, std::memory_order_relaxed);
      share.end = first += each + (owner < extra);
    }
  }

  // Calls `run(first, end)` until no block is unclaimed. Returns how many this thread ran.
  template <class Run>
  uint64_t work_through(unsigned rank, Run run) {
    uint64_t blocks = 0;
    for (unsigned step = 0; step < owners_; ++step) {
      Share& share = shares_[(rank + step) % owners_];
      for (uint64_t first = share.next; first < share.end;) {
        // Short ranges at both ends divide heavy first or last blocks, and let all finish together.
        const uint64_t to_an_end = std::min(first - share.first, share.end - first);
        const uint64_t size = std::clamp<uint64_t>(to_an_end / 2, 1, longest_range_);
        if (!share.next.compare_exchange_weak(first, first + size)) continue;
        run(first, first + size);
        blocks += size;
        first = share.next;
      }
    }
    return blocks;
  }

 private:
  struct alignas(cache_line) Share {
    uint64_t first, end;
    std::atomic<uint64_t> next;
  };

  std::vector<Share> shares_;
  unsigned owners_ = 0;
  uint64_t longest_range_ = 1;
};

}  // namespace unwarp::runtime

#endif
