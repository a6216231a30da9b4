#include "allocations.hpp"

#include <cstdlib>
#include <map>
#include <mutex>
#include <utility>

#include "../common/lasting.hpp"
#include "unwarp/catalog.h"

namespace unwarp::tools {
namespace {

constexpr size_t alignment = 256;
constexpr size_t margin_bytes = 512;  // Where a write that just misses an allocation is seen.

struct Allocation {
  size_t bytes;
  unwarp_memory memory;
  void* storage;  // Null unless it is ours to free, and has margins.
};

struct Table {
  std::mutex mutex;
  std::map<void*, Allocation> by_start;
  bool has_changed = true;

  void add(void* start, Allocation allocation) {
    std::lock_guard lock(mutex);
    by_start[start] = allocation;
    has_changed = true;
  }
};

const unwarp_observer* delegate = nullptr;

}  // namespace

void delegate_memory(const unwarp_observer* sanitizer) { delegate = sanitizer; }

void* allocate(size_t bytes, unwarp_memory memory) {
  void *start, *storage = nullptr;
  if (delegate) {
    start = delegate->allocate(bytes, memory);
    if (!start) return nullptr;
  } else {
    storage = std::calloc(bytes + 2 * margin_bytes + alignment, 1);
    if (!storage) return nullptr;
    const uintptr_t lowest = reinterpret_cast<uintptr_t>(storage) + margin_bytes;
    start = reinterpret_cast<void*>((lowest + alignment - 1) / alignment * alignment);
  }
  lasting<Table>().add(start, {bytes, memory, storage});
  return start;
}

void adopt(void* start, size_t bytes) {
  if (delegate) delegate->adopt(start, bytes);
  lasting<Table>().add(start, {bytes, unwarp_registered_memory, nullptr});
}

void release(void* start) {
  if (delegate) delegate->release(start);
  Table& table = lasting<Table>();
  std::lock_guard lock(table.mutex);
  if (const auto entry = table.by_start.extract(start)) std::free(entry.mapped().storage);
  table.has_changed = true;
}

void written(void* target, const void* source, size_t bytes) {
  if (delegate) delegate->written(target, source, bytes);
}

void each_region(void (*visit)(const void*, size_t)) {
  for (size_t number = 0; const auto* variable = unwarp_variable_at(number); ++number)
    visit(variable->address, variable->bytes);
  Table& table = lasting<Table>();
  std::lock_guard lock(table.mutex);
  for (const auto& [start, allocation] : table.by_start) visit(start, allocation.bytes);
}

void describe_allocations(Json& message) {
  Table& table = lasting<Table>();
  std::lock_guard lock(table.mutex);
  if (!std::exchange(table.has_changed, false)) return;
  std::vector<std::vector<uintptr_t>> rows;
  for (const auto& [start, allocation] : table.by_start)
    rows.push_back({reinterpret_cast<uintptr_t>(start), allocation.bytes, allocation.memory,
                    allocation.storage ? margin_bytes : 0});
  message.add("allocations", rows);
}

}  // namespace unwarp::tools
