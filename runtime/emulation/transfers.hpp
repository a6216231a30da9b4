// A core's asynchronous copies. Each lands when it is waited for, so that a missing wait shows.
#ifndef UNWARP_EMULATION_TRANSFERS_HPP
#define UNWARP_EMULATION_TRANSFERS_HPP

#include <algorithm>
#include <vector>

#include "ranges.hpp"

namespace unwarp::emulation {

struct Transfer {
  Range source, target;  // Of one length.
  uint32_t awaited_by;   // A bit for each fence or channel that completes it.
  const char* call;
  Site site;
  bool has_landed = false;  // Its bytes have moved, though it still counts as in flight.

  void land() const {
    if (!has_landed) std::memmove(target.data(), source.data(), target.bytes);
  }
};

class Transfers {
 public:
  const std::vector<Transfer>& pending() const { return pending_; }
  bool empty() const { return pending_.empty(); }

  void start(const Transfer& transfer) { pending_.push_back(transfer); }

  // Takes out those that `waits` covers, oldest first, and gives each to `finish`.
  template <class Finish>
  void complete(uint32_t waits, Finish finish) {
    complete_if([=](const Transfer& transfer) { return transfer.awaited_by & waits; }, finish);
  }

  template <class Test, class Finish>
  void complete_if(Test is_due, Finish finish) {
    size_t kept = 0;
    for (const Transfer& transfer : pending_) {
      if (is_due(transfer))
        finish(transfer);
      else
        pending_[kept++] = transfer;
    }
    pending_.resize(kept);
  }

  // The latest that writes the range, or that reads it if the access would change it. `depth`
  // bounds the search, since a gather may have thousands in flight.
  const Transfer* conflicting(Range range, bool is_write, size_t depth = SIZE_MAX) const {
    const auto last = pending_.rbegin() + std::min(depth, pending_.size());
    const auto found = std::find_if(pending_.rbegin(), last, [&](const Transfer& transfer) {
      return transfer.target.overlaps(range) || (is_write && transfer.source.overlaps(range));
    });
    return found == last ? nullptr : &*found;
  }

 private:
  std::vector<Transfer> pending_;
};

}  // namespace unwarp::emulation

#endif
