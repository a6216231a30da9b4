// A stretch of memory that a kernel may use.
#ifndef UNWARP_TOOLS_BUFFER_HPP
#define UNWARP_TOOLS_BUFFER_HPP

#include <atomic>
#include <utility>

#include "../reference/events.hpp"
#include "set_bytes.hpp"

namespace unwarp::tools {

enum class Space : uint8_t {
  unchecked,  // Parameters, literals, and the runtime's own variables.
  local,
  shared,
  dynamic_shared,
  global,
  heap,  // From malloc or new in a kernel.
  variable,
  adopted  // The program's own memory, which has no gaps around it.
};

// Fills shared and local memory that is not set yet.
constexpr unsigned char poison = 0xa5;

struct Buffer {
  uintptr_t start = 0;
  size_t bytes = 0;
  Space space = Space::unchecked;
  SetBytes set = {};  // Null if all count as set.
  const char* name = nullptr;

  // Where its history is kept in the current run: see History.
  std::atomic<uint64_t> word_pages{0}, byte_pages{0};

  void assign(uintptr_t new_start, size_t new_bytes, Space new_space, SetBytes new_set = {},
              const char* new_name = nullptr) {
    start = new_start, space = new_space, set = new_set, name = new_name;
    word_pages.store(0, std::memory_order_relaxed), byte_pages.store(0, std::memory_order_relaxed);
    bytes = new_bytes;
  }

  bool holds(const Access& access) const {
    const size_t offset = access.address - start;
    return offset < bytes && access.bytes <= bytes - offset;
  }

  // By how many bytes the address misses it.
  size_t distance_to(uintptr_t address) const {
    return address < start ? start - address : address < end() ? 0 : address - end();
  }

  uintptr_t end() const { return start + bytes; }
  bool is_shared() const { return space == Space::shared || space == Space::dynamic_shared; }
};

inline const Buffer* nearer(const Buffer* first, const Buffer* second, uintptr_t address) {
  if (!first || !second) return first ? first : second;
  return second->distance_to(address) < first->distance_to(address) ? second : first;
}

}  // namespace unwarp::tools

#endif
