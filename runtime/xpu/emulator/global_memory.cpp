#include "global_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>

#include "counters.hpp"
#include "errors.hpp"
#include "model.hpp"
#include "observer.hpp"
#include "signals.hpp"

namespace unwarp::xpu::emulator {
namespace {

using emulation::address_of;
using runtime::observer;

constexpr size_t alignment = 256, gap = 4096;
// Protection changes by whole huge pages, or it would split them.
constexpr size_t huge_page = 2 << 20;

uintptr_t round_up(uintptr_t value, size_t step) { return (value + step - 1) / step * step; }

// Empty if there is no room. Address space costs nothing, but a limit on it may allow less.
Range reserve_arena() {
  for (size_t bytes = model.main_bytes + (size_t{1} << 30); bytes > 8 * huge_page; bytes /= 2) {
    void* start =
        mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) continue;
    madvise(start, bytes, MADV_HUGEPAGE);
    return {round_up(address_of(start), huge_page), (bytes / huge_page - 1) * huge_page};
  }
  return {};
}

void protect(Range pages, int rights) {
  if (pages.bytes && mprotect(pages.data(), pages.bytes, rights) != 0)
    runtime::fatal("cannot map %zu bytes of device memory (%s)", pages.bytes, std::strerror(errno));
}

}  // namespace

GlobalMemory::Opened::Opened(const GlobalMemory& memory, Range range) {
  if (!memory.arena_.contains(range)) return;
  pages_.start = range.start / huge_page * huge_page;
  pages_.bytes = round_up(range.end(), huge_page) - pages_.start;
  protect(pages_, PROT_READ | PROT_WRITE);
}

GlobalMemory::Opened::~Opened() { protect(pages_, PROT_NONE); }

void* GlobalMemory::carve(size_t bytes) {
  if (!arena_.bytes) arena_ = reserve_arena();
  // A whole huge page comes first, so that a negative index stays in the arena.
  Range range = {arena_.start + huge_page, bytes};
  for (const Allocation& next : allocations_) {
    if (range.end() + gap <= next.range.start) break;
    range.start = round_up(next.range.end() + gap, alignment);
  }
  if (!arena_.contains(range)) return nullptr;
  if (range.start < untouched_) {
    const Range stale = {range.start, std::min(bytes, untouched_ - range.start)};
    const Opened opened(*this, stale);
    std::memset(stale.data(), 0, stale.bytes);
  }
  untouched_ = std::max(untouched_, range.end());
  return range.data();
}

void* GlobalMemory::allocate(size_t bytes, XPUMemoryKind kind) {
  const uint64_t capacity = kind == XPU_MEM_L3 ? model.l3_bytes : model.main_bytes;
  if (bytes > capacity - used_[kind]) return nullptr;
  void* start = observer ? observer->allocate(bytes, unwarp_device_memory) : carve(bytes);
  if (!start) return nullptr;
  allocations_.insert(first_after(address_of(start)), {{address_of(start), bytes}, kind});
  used_[kind] += bytes;
  return start;
}

bool GlobalMemory::release(void* start) {
  const Range range = allocation_at(address_of(start));
  if (!range.bytes || range.data() != start) return false;
  const auto allocation = first_after(range.start) - 1;
  used_[allocation->kind] -= range.bytes;
  allocations_.erase(allocation);
  if (!arena_.contains(range)) {
    observer->release(start);
    return true;
  }
  const uintptr_t first = round_up(range.start, huge_page),
                  end = range.end() / huge_page * huge_page;
  if (first < end) madvise(reinterpret_cast<void*>(first), end - first, MADV_DONTNEED);
  return true;
}

auto GlobalMemory::first_after(uintptr_t address) const -> std::vector<Allocation>::const_iterator {
  return std::partition_point(allocations_.begin(), allocations_.end(),
                              [=](const Allocation& each) { return each.range.start <= address; });
}

Range GlobalMemory::allocation_at(uintptr_t address) const {
  const auto next = first_after(address);
  return next != allocations_.begin() && next[-1].range.contains(address) ? next[-1].range
                                                                          : Range{};
}

Range GlobalMemory::nearest_allocation(uintptr_t address) const {
  const auto next = first_after(address);
  const Range below = next == allocations_.begin() ? Range{} : next[-1].range;
  if (next == allocations_.end() || below.contains(address)) return below;
  return below.bytes && address - below.end() <= next->range.start - address ? below : next->range;
}

bool GlobalMemory::claims(uintptr_t address) const {
  if (arena_.bytes) return arena_.contains(address);
  const Range nearest = nearest_allocation(address);
  return nearest.bytes &&
         Range{nearest.start - alignment, nearest.bytes + 2 * alignment}.contains(address);
}

Range GlobalMemory::extent() const {
  if (allocations_.empty()) return {};
  const uintptr_t start = allocations_.front().range.start;
  return {start, allocations_.back().range.end() - start};
}

Device& device() {
  static Device* const only = [] {
    emulation::start_counters(model.name);
    if (!observer) explain_signals();
    return new Device();
  }();
  return *only;
}

}  // namespace unwarp::xpu::emulator
