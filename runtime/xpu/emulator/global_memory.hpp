// GM: one arena, which host code cannot touch. Under `unwarp check` the observer owns the memory.
#ifndef UNWARP_XPU_GLOBAL_MEMORY_HPP
#define UNWARP_XPU_GLOBAL_MEMORY_HPP

#include <mutex>
#include <vector>

#include "ranges.hpp"
#include "xpu/defs.h"

namespace unwarp::xpu::emulator {

using emulation::Range;

class GlobalMemory {
 public:
  // Lets the process touch a range of the arena while it lives.
  class Opened {
   public:
    Opened(const GlobalMemory& memory, Range range);
    Opened(const Opened&) = delete;
    ~Opened();

   private:
    Range pages_;
  };

  // Zeroed, or null.
  void* allocate(size_t bytes, XPUMemoryKind kind);
  bool release(void* start);

  // Empty if there is none.
  Range allocation_at(uintptr_t address) const;
  Range nearest_allocation(uintptr_t address) const;
  // Whether the address is the device's, though it may be in no allocation.
  bool claims(uintptr_t address) const;
  // From the first allocation to the last.
  Range extent() const;

 private:
  struct Allocation {
    Range range;
    XPUMemoryKind kind;
  };

  std::vector<Allocation>::const_iterator first_after(uintptr_t address) const;
  void* carve(size_t bytes);

  Range arena_;
  uintptr_t untouched_ = 0;              // The arena is still zero from here on.
  std::vector<Allocation> allocations_;  // By address.
  uint64_t used_[2] = {};                // By kind.
};

struct Device {
  std::mutex mutex;  // Held through each launch, copy and allocation.
  GlobalMemory memory;
};

// Made at first use and never destroyed: programs call the runtime from static destructors.
Device& device();

}  // namespace unwarp::xpu::emulator

#endif
