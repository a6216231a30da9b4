// Where the guarded locals of a block's threads live: see unwarp/reference_locals.hpp.
#ifndef UNWARP_TOOLS_LOCAL_MEMORY_HPP
#define UNWARP_TOOLS_LOCAL_MEMORY_HPP

#include <array>
#include <memory>

#include "arena.hpp"
#include "buffer.hpp"
#include "limits.hpp"

namespace unwarp::tools {

class LocalMemory {
 public:
  bool holds(uintptr_t address) const { return address - start_ < bytes_; }

  void start_thread(unsigned thread) { depths_[thread] = 0; }

  // Null if the thread has too many already.
  void* push(unsigned thread, const void* original, size_t bytes, const char* name, bool is_set) {
    if (!bytes_) reserve_all();
    Buffer* stack = &buffers_[thread * most_locals];
    unsigned& depth = depths_[thread];
    const uintptr_t lowest = start_ + thread * thread_bytes;
    const uintptr_t start = ((depth ? stack[depth - 1].end() : lowest) + gap_bytes) / 256 * 256;
    if (depth == most_locals || start + bytes + gap_bytes > lowest + thread_bytes) return nullptr;
    const SetBytes set = {is_set ? nullptr : set_words_ + (start - start_) / 64};
    stack[depth++].assign(start, bytes, Space::local, set, name);
    void* place = reinterpret_cast<void*>(start);
    if (is_set) return std::memcpy(place, original, bytes);
    set.clear(bytes);
    return std::memset(place, poison, bytes);
  }

  void pop(unsigned thread) { --depths_[thread]; }

  // The thread's local that holds the address, or else the one that is nearest, if it has any.
  const Buffer* nearest(unsigned thread, uintptr_t address) const {
    const Buffer* found = nullptr;
    for (unsigned depth = depths_[thread]; depth--;) {
      const Buffer& buffer = buffers_[thread * most_locals + depth];
      found = nearer(found, &buffer, address);
      if (address >= buffer.start) break;
    }
    return found;
  }

 private:
  // Odd in pages, or all threads' locals would compete for the same cache sets.
  static constexpr size_t thread_bytes = (1 << 20) + 4352, gap_bytes = 8448, most_locals = 64;

  void reserve_all() {
    bytes_ = runtime::max_block_threads * thread_bytes;
    start_ = reinterpret_cast<uintptr_t>(reserve(bytes_));
    set_words_ = static_cast<uint64_t*>(reserve(bytes_ / 8));
    buffers_ = std::make_unique<Buffer[]>(runtime::max_block_threads * most_locals);
  }

  uintptr_t start_ = 0;
  size_t bytes_ = 0;
  uint64_t* set_words_ = nullptr;
  std::unique_ptr<Buffer[]> buffers_;
  std::array<unsigned, runtime::max_block_threads> depths_ = {};
};

}  // namespace unwarp::tools

#endif
