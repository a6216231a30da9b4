#include "heap.hpp"

#include <algorithm>

#include "machine.hpp"

namespace unwarp::emulation::mt3000 {
namespace {

constexpr size_t margin_bytes = 4096;

}  // namespace

Heap::Heap(size_t capacity, size_t unit, size_t most_blocks)
    : capacity_(capacity),
      unit_(unit),
      most_blocks_(most_blocks),
      storage_(new char[2 * capacity + 3 * margin_bytes]),
      arena_{round_up(address_of(storage_.get()), margin_bytes), 2 * (capacity + margin_bytes)} {}

size_t Heap::footprint(size_t bytes) const { return round_up(std::max<size_t>(bytes, 1), unit_); }

void* Heap::allocate(size_t bytes, size_t reserved, Site site) {
  const size_t needed = footprint(bytes);
  if (has_all_blocks() || needed + reserved > free_bytes()) return nullptr;
  size_t offset = 0;
  auto next = blocks_.begin();
  for (; next != blocks_.end() && next->offset - offset < needed; ++next)
    offset = next->offset + footprint(next->range.bytes);
  if (offset + needed > capacity_) return nullptr;

  const Range range = {arena_.start + margin_bytes + 2 * offset, bytes};
  blocks_.insert(next, {range, offset, site});
  used_ += needed;
  poison({range.start, needed + unit_});  // A last vector may overhang.
  return range.data();
}

bool Heap::release(const void* start) {
  const Block* block = before(address_of(start));
  if (!block || block->range.data() != start) return false;
  used_ -= footprint(block->range.bytes);
  blocks_.erase(blocks_.begin() + (block - blocks_.data()));
  return true;
}

void Heap::clear() {
  blocks_.clear();
  used_ = 0;
}

const Heap::Block* Heap::before(uintptr_t address) const {
  const auto found = std::find_if(blocks_.rbegin(), blocks_.rend(),
                                  [&](const Block& block) { return block.range.start <= address; });
  return found == blocks_.rend() ? nullptr : &*found;
}

}  // namespace unwarp::emulation::mt3000
