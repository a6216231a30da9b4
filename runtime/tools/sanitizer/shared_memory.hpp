// The shared memory of the blocks that one OS thread runs, which is in its thread-local storage.
#ifndef UNWARP_TOOLS_SHARED_MEMORY_HPP
#define UNWARP_TOOLS_SHARED_MEMORY_HPP

#include <deque>
#include <vector>

#include "../reference/image.hpp"
#include "buffer.hpp"

namespace unwarp::tools {

class SharedMemory {
 public:
  SharedMemory();

  void start_run(size_t dynamic_bytes);
  void start_block();

  // For any access to thread-local storage that is in bounds.
  Buffer* find(const Access& access);

  // Null unless the address is among the shared variables and their gaps.
  const Buffer* nearest(uintptr_t address) const;

 private:
  void unset(const Buffer& buffer);

  std::deque<Buffer> variables_;
  std::vector<std::vector<uint64_t>> set_words_;
  std::vector<Buffer*> in_use_;
  Buffer before_, after_;  // The rest of the storage.
  Segment section_ = {};
};

}  // namespace unwarp::tools

#endif
