#include "unwarp/scratchpad/mirrors.hpp"

#include "allocations.hpp"
#include "errors.hpp"
#include "limits.hpp"
#include "unwarp/catalog.h"

namespace unwarp::scratchpad {
namespace {

using namespace runtime;

Region region_of(const Allocation& allocation) {
  const bool is_const =
      allocation.memory == Memory::registered && (allocation.flags & cudaHostRegisterReadOnly);
  return {reinterpret_cast<char*>(allocation.start), allocation.bytes,
          is_on_accelerator(allocation.memory), is_const};
}

Region region_of(const unwarp_named_variable& variable) {
  return {static_cast<char*>(variable.address), variable.bytes, false, variable.is_const != 0};
}

std::optional<Region> region_holding(uintptr_t address) {
  const auto found = allocation_at(reinterpret_cast<void*>(address));
  // Registered memory may be a part of a variable.
  if (found && found->memory != Memory::registered) return region_of(*found);
  for (size_t number = 0; const auto* variable = unwarp_variable_at(number); ++number)
    if (address - reinterpret_cast<uintptr_t>(variable->address) < variable->bytes)
      return region_of(*variable);
  return found ? std::optional(region_of(*found)) : std::nullopt;
}

}  // namespace

std::optional<Region> region_at(const void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  if (!address) return std::nullopt;
  const auto found = region_holding(address);
  return found ? found : region_holding(address - 1);
}

std::vector<Region> host_regions() {
  std::vector<Region> regions;
  for (const Allocation& allocation : host_visible_allocations())
    regions.push_back(region_of(allocation));
  for (size_t number = 0; const auto* variable = unwarp_variable_at(number); ++number)
    regions.push_back(region_of(*variable));
  return regions;
}

Mirrors::~Mirrors() {
  for (void* allocation : allocations_) device_.release(allocation);
}

char* Mirrors::place(const Region& region, bool may_be_written) {
  if (region.is_on_device) return region.start;
  may_be_written &= !region.is_const;
  for (Mirror& mirror : mirrors_)
    if (mirror.region.start == region.start && mirror.region.bytes >= region.bytes) {
      mirror.may_be_written |= may_be_written;
      return mirror.start;
    }
  // Kernels may test how a pointer is aligned.
  const size_t skew = reinterpret_cast<uintptr_t>(region.start) % allocation_alignment;
  char* start = scratch(skew + region.bytes, nullptr) + skew;
  if (device_.copy(start, true, region.start, false, region.bytes) != 0)
    fatal("cannot copy %zu bytes to the %s", region.bytes, device_.name());
  mirrors_.push_back({region, start, may_be_written});
  return start;
}

char* Mirrors::scratch(size_t bytes, const void* contents) {
  void* start = device_.allocate(bytes);
  if (!start)
    fatal("the %s has no room for the %zu bytes that a launch needs", device_.name(), bytes);
  allocations_.push_back(start);
  if (contents && device_.copy(start, true, contents, false, bytes) != 0)
    fatal("cannot copy %zu bytes to the %s", bytes, device_.name());
  return static_cast<char*>(start);
}

void Mirrors::copy_back() {
  for (const auto& [region, start, may_be_written] : mirrors_)
    if (may_be_written && device_.copy(region.start, false, start, true, region.bytes) != 0)
      fatal("cannot copy %zu bytes from the %s", region.bytes, device_.name());
}

}  // namespace unwarp::scratchpad
