#include "regions.hpp"

#include <cstdlib>

#include "observer.hpp"

namespace unwarp::emulation::mt3000 {
namespace {

using runtime::observer;

// Nothing else lies this close to an allocation, so a small overrun is known for what it is.
constexpr size_t margin_bytes = 256;

}  // namespace

void* Allocations::allocate(Space space, int cluster, size_t bytes, int mode) {
  if (bytes > (space == Space::hbsm ? hbsm_bytes : ddr_bytes) - used(space, cluster))
    return nullptr;
  const bool is_observed = observer && space == Space::ddr;
  void* storage = is_observed ? observer->allocate(bytes, unwarp_device_memory)
                              : std::calloc(bytes + 3 * margin_bytes, 1);
  if (!storage) return nullptr;
  const uintptr_t start = is_observed ? address_of(storage)
                                      : round_up(address_of(storage) + margin_bytes, margin_bytes);
  by_start_[start] = {{start, bytes}, space, cluster, mode, is_observed ? nullptr : storage};
  used(space, cluster) += bytes;
  return reinterpret_cast<void*>(start);
}

bool Allocations::release(Space space, void* start) {
  const auto found = by_start_.find(address_of(start));
  if (found == by_start_.end() || found->second.space != space) return false;
  const Region& region = found->second;
  used(space, region.cluster) -= region.range.bytes;
  if (region.storage)
    std::free(region.storage);
  else
    observer->release(start);
  by_start_.erase(found);
  return true;
}

Region* Allocations::before(uintptr_t address) {
  const auto next = by_start_.upper_bound(address);
  return next == by_start_.begin() ? nullptr : &std::prev(next)->second;
}

Region* Allocations::near(uintptr_t address) {
  for (Region* region : {before(address), before(address + margin_bytes)})
    if (region && address < region->range.end() + margin_bytes) return region;
  return nullptr;
}

void Allocations::forget_histories() {
  for (auto& [start, region] : by_start_) region.history.forget();
}

}  // namespace unwarp::emulation::mt3000
