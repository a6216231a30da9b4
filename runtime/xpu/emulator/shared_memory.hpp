// A cluster's SM and GSM. Both are thread-local variables of the kernel's module, since an OS
// thread runs one cluster at a time.
#ifndef UNWARP_XPU_SHARED_MEMORY_HPP
#define UNWARP_XPU_SHARED_MEMORY_HPP

#include <array>
#include <vector>

#include "model.hpp"
#include "races.hpp"
#include "ranges.hpp"
#include "xpu/kernel/xtdk_machine.h"

namespace unwarp::xpu::emulator {

using emulation::Range;
using emulation::Watched;

// A watched object lasts until the cluster ends, as the device's static ones do.
struct SharedObject : Watched {
  // The rest is for GSM. The variable holds one group's contents, and `others` those of the rest.
  unsigned groups = 0, resident = 0;
  std::vector<char> others = {};
  emulation::History history = {};
};

class SharedMemory {
 public:
  // Where the history of some bytes is kept.
  struct Cells {
    emulation::History& history;
    Range offsets;
  };

  // For a new cluster of the kernel at `code`. Stamps below `first` are those of earlier clusters.
  void reset(uintptr_t code, emulation::Stamp first);
  void forget_history();

  bool contains(uintptr_t address) { return block_.contains(address) || find_block(address); }
  Range block() const { return block_; }
  SharedObject* object_at(uintptr_t address) {
    for (SharedObject& object : objects_)
      if (object.range.contains(address)) return &object;
    return nullptr;
  }

  // False if it was known already.
  bool watch(const Watched& object, unsigned group);
  // Puts that group's contents into the GSM variables.
  void bring_in(unsigned group);
  // Counts bytes that are in no watched object.
  void touch(Range range);

  Cells cells_of(Range range) { return {history_, {range.start - block_.start, range.bytes}}; }
  // This one serves GSM too.
  Cells cells_of(Range range, SharedObject* object, unsigned group);
  bool was_written(const Cells& cells) const;

  size_t watched_bytes() const { return watched_bytes_; }
  size_t unwatched_bytes() const { return touched_lines_ * line_bytes; }
  size_t group_bytes(unsigned group) const { return group_bytes_[group]; }

 private:
  static constexpr size_t line_bytes = 64;

  bool find_block(uintptr_t address);
  void poison_unwritten(SharedObject& object);

  uintptr_t code_ = 0;
  Range block_;
  emulation::Stamp first_stamp_ = 0;
  emulation::History history_;
  std::vector<SharedObject> objects_;
  std::vector<bool> is_touched_;  // By line of the block.
  size_t watched_bytes_ = 0, touched_lines_ = 0;
  std::array<size_t, groups_per_cluster> group_bytes_ = {};
};

}  // namespace unwarp::xpu::emulator

#endif
