// The buffers that all blocks can reach: allocations, the device's heap, and variables.
#ifndef UNWARP_TOOLS_GLOBAL_MEMORY_HPP
#define UNWARP_TOOLS_GLOBAL_MEMORY_HPP

#include <deque>
#include <map>
#include <mutex>

#include "../reference/run.hpp"
#include "arena.hpp"
#include "buffer.hpp"
#include "statics.hpp"

namespace unwarp::tools {

// A Buffer is never destroyed, so that workers can remember it. A freed one holds nothing.
class GlobalMemory {
 public:
  // What an address that no buffer holds was meant for.
  struct Neighbour {
    uintptr_t start;
    size_t bytes;
    Space space;
    const char* name;
    bool is_freed;
    bool is_harmless;  // The address is in a gap.
  };

  GlobalMemory();

  // As in unwarp_observer. These take the device's heap too.
  void* allocate(size_t bytes, Space space, bool starts_unset);
  void adopt(uintptr_t start, size_t bytes);
  bool release(uintptr_t start, bool is_heap);
  void written(uintptr_t target, uintptr_t source, size_t bytes);

  void allow_parameters(const Run& run);
  void forget_parameters();

  Buffer* find(const Access& access);
  bool find_neighbour(uintptr_t address, Neighbour& found);

 private:
  struct Freed {
    size_t bytes;
    Space space;
  };

  Buffer& add(uintptr_t start, size_t bytes, Space space, SetBytes set = {}, const char* name = {});
  Buffer* holding(uintptr_t address, size_t bytes) const;
  void remember_freed(const Buffer& buffer);
  bool is_literal_of_program(const Access& access) const;

  std::mutex mutex_;
  Arena arena_;
  std::map<uintptr_t, Buffer*> live_;
  std::deque<Buffer> buffers_;
  std::vector<Buffer*> spare_;
  std::vector<uintptr_t> parameters_;
  Buffer literal_;

  std::map<uintptr_t, Freed> freed_;
  std::deque<uintptr_t> freed_order_;
  size_t freed_heap_bytes_ = 0;
};

}  // namespace unwarp::tools

#endif
