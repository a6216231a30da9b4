#include "global_memory.hpp"

#include <cstdlib>

#include "errors.hpp"

namespace unwarp::tools {
namespace {

// Kernels allocate too often for the arena, so their blocks come from malloc, with these margins.
constexpr size_t heap_margin = 128;

// What lies just past the program's own memory is more likely an overrun than something else.
constexpr size_t adopted_reach = 16;

constexpr size_t most_freed = 1 << 16, most_freed_heap_bytes = 256 << 20;

// The entry of a map by starts whose extent is nearest to the address.
template <class Map, class Size>
auto nearest(const Map& map, uintptr_t address, Size size_of) {
  auto entry = map.upper_bound(address);
  size_t distance = entry == map.end() ? SIZE_MAX : entry->first - address;
  if (entry != map.begin()) {
    const auto below = std::prev(entry);
    const uintptr_t end = below->first + size_of(below->second);
    if (const size_t past = address < end ? 0 : address - end; past <= distance)
      entry = below, distance = past;
  }
  return std::pair(entry, distance);
}

}  // namespace

GlobalMemory::GlobalMemory() {
  const Statics& statics = runtime::global<Statics>();
  for (const Symbol& symbol : statics.global)
    add(symbol.start, symbol.bytes, Space::variable, {}, symbol.name.c_str());
  for (Segment rest : library_segments()) {
    const uintptr_t end = rest.start + rest.bytes;
    for (const Segment& section : statics.global_sections) {
      if (section.start < rest.start || section.start >= end) continue;
      if (section.start > rest.start) add(rest.start, section.start - rest.start, Space::unchecked);
      rest.start = section.start + section.bytes;
    }
    if (end > rest.start) add(rest.start, end - rest.start, Space::unchecked);
  }
}

Buffer& GlobalMemory::add(uintptr_t start, size_t bytes, Space space, SetBytes set,
                          const char* name) {
  if (spare_.empty()) spare_.push_back(&buffers_.emplace_back());
  Buffer& buffer = *(live_[start] = spare_.back());
  spare_.pop_back();
  buffer.assign(start, bytes, space, set, name);
  return buffer;
}

void* GlobalMemory::allocate(size_t bytes, Space space, bool starts_unset) {
  if (bytes > SIZE_MAX / 2) return nullptr;
  SetBytes set;
  if (starts_unset) {
    set.words = static_cast<uint64_t*>(std::calloc(set.words_for(bytes), sizeof *set.words));
    if (!set) return nullptr;
  }
  std::lock_guard lock(mutex_);
  uintptr_t start = 0;
  if (space != Space::heap)
    start = arena_.take(bytes);
  else if (void* block = std::calloc(bytes + 2 * heap_margin, 1))
    start = reinterpret_cast<uintptr_t>(block) + heap_margin;
  if (!start) return std::free(set.words), nullptr;
  add(start, bytes, space, set);
  return reinterpret_cast<void*>(start);
}

void GlobalMemory::adopt(uintptr_t start, size_t bytes) {
  std::lock_guard lock(mutex_);
  add(start, bytes, Space::adopted);
}

bool GlobalMemory::release(uintptr_t start, bool is_heap) {
  std::lock_guard lock(mutex_);
  const auto found = live_.find(start);
  if (found == live_.end() || is_heap != (found->second->space == Space::heap)) return false;
  Buffer& buffer = *found->second;
  if (buffer.space == Space::global) arena_.give_back(start);
  if (buffer.space != Space::adopted) remember_freed(buffer);
  buffer.bytes = 0;
  std::free(buffer.set.words);
  spare_.push_back(&buffer);
  live_.erase(found);
  return true;
}

void GlobalMemory::remember_freed(const Buffer& buffer) {
  if (freed_.insert_or_assign(buffer.start, Freed{buffer.bytes, buffer.space}).second)
    freed_order_.push_back(buffer.start);
  if (buffer.space == Space::heap) freed_heap_bytes_ += buffer.bytes;
  while (freed_.size() > most_freed || freed_heap_bytes_ > most_freed_heap_bytes) {
    const auto oldest = freed_.extract(freed_order_.front());
    freed_order_.pop_front();
    if (oldest.mapped().space != Space::heap) continue;
    freed_heap_bytes_ -= oldest.mapped().bytes;
    std::free(reinterpret_cast<void*>(oldest.key() - heap_margin));
  }
}

void GlobalMemory::written(uintptr_t target, uintptr_t source, size_t bytes) {
  std::lock_guard lock(mutex_);
  const Buffer *to = holding(target, bytes), *from = holding(source, bytes);
  if (!to || !to->set) return;
  // An overlapping copy would read the marks that it has just written.
  const bool overlaps = target - source < bytes;
  if (from && from->set && !overlaps)
    to->set.copy(target - to->start, from->set, source - from->start, bytes);
  else
    to->set.set_alone(target - to->start, bytes);
}

void GlobalMemory::forget_parameters() {
  std::lock_guard lock(mutex_);
  for (const uintptr_t start : std::exchange(parameters_, {}))
    spare_.push_back(live_.extract(start).mapped());
}

void GlobalMemory::allow_parameters(const Run& run) {
  std::lock_guard lock(mutex_);
  const auto allow = [&](const void* start, size_t bytes) {
    if (bytes) parameters_.push_back(add((uintptr_t)start, bytes, Space::unchecked).start);
  };
  allow(run.arguments, run.parameter_count * sizeof(void*));
  for (size_t position = 0; position < run.parameter_count; ++position)
    allow(run.arguments[position], run.parameter_sizes[position]);
}

Buffer* GlobalMemory::holding(uintptr_t address, size_t bytes) const {
  const auto after = live_.upper_bound(address);
  Buffer* buffer = after == live_.begin() ? nullptr : std::prev(after)->second;
  return buffer && buffer->holds({address, bytes, 0, Operation::read}) ? buffer : nullptr;
}

Buffer* GlobalMemory::find(const Access& access) {
  std::lock_guard lock(mutex_);
  if (Buffer* buffer = holding(access.address, access.bytes)) return buffer;
  return !arena_.holds(access.address) && is_literal_of_program(access) ? &literal_ : nullptr;
}

// A variable's initializer may point at a literal, and the program's copy points at the program's.
bool GlobalMemory::is_literal_of_program(const Access& access) const {
  if (!access.is_read()) return false;
  for (const Segment& segment : segments_around(access.address)) {
    if (segment.is_writable || !segment.holds(access.address)) continue;
    for (const auto& [start, buffer] : live_) {
      if (buffer->space != Space::adopted || start % sizeof start) continue;
      const auto* words = reinterpret_cast<const uintptr_t*>(start);
      if (std::any_of(words, words + buffer->bytes / sizeof start,
                      [&](uintptr_t word) { return segment.holds(word); }))
        return true;
    }
  }
  return false;
}

bool GlobalMemory::find_neighbour(uintptr_t address, Neighbour& found) {
  std::lock_guard lock(mutex_);
  const auto& sections = runtime::global<Statics>().global_sections;
  const bool is_in_gap =
      arena_.holds(address) || std::any_of(sections.begin(), sections.end(),
                                           [&](const auto& each) { return each.holds(address); });
  const auto [live, to_live] = nearest(live_, address, [](Buffer* each) { return each->bytes; });
  const auto [freed, to_freed] = nearest(freed_, address, [](Freed each) { return each.bytes; });
  if (to_freed < to_live) {
    found = {freed->first, freed->second.bytes, freed->second.space, nullptr, true, is_in_gap};
  } else {
    const Buffer& buffer = *live->second;
    found = {buffer.start, buffer.bytes, buffer.space, buffer.name, false, is_in_gap};
  }
  if (found.space == Space::unchecked) return false;
  const size_t distance = std::min(to_live, to_freed);
  if (found.space == Space::heap) found.is_harmless = distance < heap_margin / 2;
  // The program's copies of device variables lie among its host variables.
  if (found.space == Space::adopted && !segments_around(address).empty())
    return address - found.start < found.bytes;
  return is_in_gap || distance < (found.space == Space::heap ? heap_margin : adopted_reach);
}

}  // namespace unwarp::tools
