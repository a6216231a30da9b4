// Finds accesses to shared memory by two cores with nothing to order them.
#ifndef UNWARP_EMULATION_RACES_HPP
#define UNWARP_EMULATION_RACES_HPP

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>

#include "ranges.hpp"

namespace unwarp::emulation {

constexpr unsigned max_team_cores = 64;
using CoreSet = uint64_t;

// A core, and a stretch of its run between two synchronisations. Later stretches are greater.
using Stamp = uint32_t;

// Which stretches of a team's cores are certain to come before which.
class Ordering {
 public:
  static unsigned core_of(Stamp stamp) { return stamp % max_team_cores; }

  // Stamps are nearly used up: the owner must forget all that it has, and then call `restart`.
  bool is_exhausted() const { return latest_ > UINT32_MAX / 2; }
  void restart() { *this = Ordering(); }

  Stamp stamp_of(unsigned core) const { return std::max(stamps_[core], floor_ + core); }
  Stamp floor() const { return floor_; }

  bool precedes(Stamp stamp, unsigned core) const {
    return stamp < floor_ || core_of(stamp) == core || stamp <= known_[core][core_of(stamp)];
  }

  void advance(unsigned core) { stamps_[core] = (latest_ += max_team_cores) + core; }
  void meet_all() { floor_ = latest_ += max_team_cores; }
  void meet(CoreSet cores);
  // An atomic, a lock or a volatile access. All of them count as one channel, which may hide a
  // race but never invents one.
  void synchronise(unsigned core);

 private:
  using Clock = std::array<Stamp, max_team_cores>;

  Stamp latest_ = max_team_cores, floor_ = max_team_cores;  // Stamps below the floor precede all.
  Clock stamps_ = {}, channel_ = {};
  std::array<Clock, max_team_cores> known_ = {};
};

struct Conflict {
  unsigned core;
  bool was_write;
};

// The last write of each byte, and one read.
class History {
 public:
  // Forgets everything if it has to grow. Untouched parts cost no memory.
  void reserve(size_t bytes);
  void forget() { std::fill_n(cells_.get(), capacity_, Cell{}); }

  // These take offsets, record the access and give an earlier one that conflicts with it.
  std::optional<Conflict> read(Range offsets, unsigned core, const Ordering& ordering);
  std::optional<Conflict> write(Range offsets, unsigned core, const Ordering& ordering);
  // Records nothing, since a plain read beside atomics is how a compare-and-swap loop begins.
  std::optional<Conflict> update(Range offsets, unsigned core, const Ordering& ordering) const;

  // A quick `read` or `write`, for bytes with one history and no conflict. Else it does nothing.
  bool try_record(Range offsets, bool is_write, unsigned core, const Ordering& ordering) {
    Cell* const cells = cells_.get() + offsets.start;
    for (size_t byte = 1; byte < offsets.bytes; ++byte)
      if (std::memcmp(cells + byte, cells, sizeof(Cell)) != 0) return false;
    Cell cell = *cells;
    if (!ordering.precedes(cell.write, core)) return false;
    if (!ordering.precedes(cell.read, core)) return !is_write;
    (is_write ? cell.write : cell.read) = ordering.stamp_of(core);
    std::fill_n(cells, offsets.bytes, cell);
    return true;
  }

  Stamp last_write(size_t offset) const { return cells_.get()[offset].write; }

 private:
  struct Cell {
    Stamp write, read;
  };

  std::unique_ptr<Cell, void (*)(void*)> cells_{nullptr, std::free};
  size_t capacity_ = 0;
};

}  // namespace unwarp::emulation

#endif
