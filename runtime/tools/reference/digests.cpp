#include "digests.hpp"

#include <cstring>
#include <utility>

#include "device_launch_parameters.h"
#include "image.hpp"
#include "limits.hpp"
#include "unwarp/fibers.h"
#include "unwarp/launch.h"

namespace unwarp::tools {
namespace {

uint64_t digest(uint64_t hash, const void* start, size_t bytes) {
  const auto add = [&](uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 29;
  };
  auto* next = static_cast<const char*>(start);
  for (uint64_t word; bytes >= sizeof word; next += sizeof word, bytes -= sizeof word)
    std::memcpy(&word, next, sizeof word), add(word);
  while (bytes--) add(*next++);
  return hash;
}

__attribute__((noinline)) uint64_t digest_from_caller(const char* stack_top) {
  auto* frame = static_cast<const char*>(__builtin_dwarf_cfa());
  return digest(1, frame, stack_top - frame);
}

__attribute__((noinline)) uint64_t digest_with_registers(const char* stack_top) {
  __builtin_unwind_init();  // Saves them in this frame.
  const uint64_t hash = digest_from_caller(stack_top);
  __asm__ volatile("");  // A tail call would give the frame up.
  return hash;
}

// A frame's padding holds whatever earlier calls left there.
__attribute__((noinline)) void wipe_stack_below() {
  volatile uint64_t words[32];
  for (auto& word : words) word = 0;
}

}  // namespace

uint64_t thread_digest(const char* stack_top) {
  wipe_stack_below();
  return digest_with_registers(stack_top);
}

// Static shared memory is thread-local storage, and so are the two variables that say who runs.
uint64_t shared_memory_digest() {
  const void* dynamic = unwarp_dynamic_shared();
  const uint3 thread = std::exchange(threadIdx, {});
  const int budget = std::exchange(unwarp_spin_budget, 0);
  const Segment storage = thread_local_storage();
  const uint64_t hash = digest(1, reinterpret_cast<void*>(storage.start), storage.bytes);
  threadIdx = thread, unwarp_spin_budget = budget;
  return digest(hash, dynamic, runtime::max_shared_bytes);
}

uint64_t global_memory_digest(const Run& run) {
  static uint64_t hash;
  uint64_t own = hash = 1;
  for (const Segment& segment : library_segments())
    if (segment.is_writable) own = digest(own, (void*)segment.start, segment.bytes);
  run.each_region([](const void* start, size_t bytes) { hash = digest(hash, start, bytes); });
  return own ^ hash;
}

}  // namespace unwarp::tools
