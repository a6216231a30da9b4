// The allocator of a core's SM or AM.
#ifndef UNWARP_MT3000_HEAP_HPP
#define UNWARP_MT3000_HEAP_HPP

#include <memory>
#include <vector>

#include "ranges.hpp"

namespace unwarp::emulation::mt3000 {

// Blocks are placed as the device might place them, first fit, but lie twice as far apart here.
// So an overrun meets a gap, and not the next block.
class Heap {
 public:
  struct Block {
    Range range;    // What was asked for.
    size_t offset;  // In the device's memory.
    Site site;
  };

  Heap(size_t capacity, size_t unit, size_t most_blocks);

  // Null if there is no room beside `reserved` more bytes. The block is poisoned.
  void* allocate(size_t bytes, size_t reserved, Site site);
  bool release(const void* start);
  void clear();

  // The last that starts at or before the address.
  const Block* before(uintptr_t address) const;
  const std::vector<Block>& blocks() const { return blocks_; }

  Range arena() const { return arena_; }
  size_t used_bytes() const { return used_; }
  size_t free_bytes() const { return capacity_ - used_; }
  bool has_all_blocks() const { return blocks_.size() == most_blocks_; }

 private:
  size_t footprint(size_t bytes) const;

  size_t capacity_, unit_, most_blocks_, used_ = 0;
  std::unique_ptr<char[]> storage_;
  Range arena_;
  std::vector<Block> blocks_;  // By address.
};

}  // namespace unwarp::emulation::mt3000

#endif
