// Finds a read and a write of GM by two cores of a launch, with nothing to order them.
#ifndef UNWARP_XPU_GLOBAL_RACES_HPP
#define UNWARP_XPU_GLOBAL_RACES_HPP

#include <atomic>

#include "races.hpp"

namespace unwarp::xpu::emulator {

// GM is too large for a history of each byte. This keeps the addresses at which recent accesses
// began, which is enough for the flags and counters that cores share. All clusters use it at once.
class GlobalRaces {
 public:
  struct Party {
    unsigned cluster, core;
  };

  // Records the access, and gives the party of an earlier one of the other kind that it races with.
  std::optional<Party> note(uintptr_t address, bool is_write, Party party,
                            const emulation::Ordering& ordering) {
    Slot& slot = slots_[address % slot_count];
    const uint64_t tag = address / slot_count << tag_shift;
    const auto races = [&](uint64_t entry) {
      if (!entry || (entry ^ tag) >> tag_shift) return false;
      if (cluster_of(entry) != party.cluster) return !may_be_ordered_.load(relaxed);
      return !has_lost_order_.load(relaxed) && !ordering.precedes(stamp_of(entry), party.core);
    };
    Accesses& same = is_write ? slot.writes : slot.reads;
    const Accesses& other = is_write ? slot.reads : slot.writes;
    // Another core's access is kept too, since this core may make one of the other kind next.
    if (const uint64_t latest = same.latest.load(relaxed); races(latest))
      same.rival.store(latest, relaxed);
    same.latest.store(tag | uint64_t{party.cluster} << 32 | ordering.stamp_of(party.core), relaxed);
    for (const uint64_t entry : {other.latest.load(relaxed), other.rival.load(relaxed)})
      if (races(entry))
        return Party{cluster_of(entry), emulation::Ordering::core_of(stamp_of(entry))};
    return std::nullopt;
  }

  // From then on, one cluster may have waited for another.
  void note_atomic() { may_be_ordered_.store(true, relaxed); }
  // A cluster has begun its stamps anew.
  void note_restart() { has_lost_order_.store(true, relaxed); }

 private:
  static constexpr unsigned slot_count = 4093, tag_shift = 40;
  static constexpr std::memory_order relaxed = std::memory_order_relaxed;

  // Each entry is the rest of the address, then a cluster and a stamp; or zero.
  struct Accesses {
    std::atomic<uint64_t> latest{0}, rival{0};
  };
  struct Slot {
    Accesses reads, writes;
  };

  static unsigned cluster_of(uint64_t entry) { return entry >> 32 & 0xff; }
  static emulation::Stamp stamp_of(uint64_t entry) { return static_cast<emulation::Stamp>(entry); }

  Slot slots_[slot_count];
  std::atomic<bool> may_be_ordered_{false}, has_lost_order_{false};
};

}  // namespace unwarp::xpu::emulator

#endif
