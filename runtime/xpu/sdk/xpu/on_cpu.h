// The machine's primitives in terms of CUDA, for the CPU: a cluster is a block, a core is a thread,
// and all memories are one. Copies land at once.
#ifndef UNWARP_XPU_ON_CPU_H
#define UNWARP_XPU_ON_CPU_H

#include <string.h>

#include "device_launch_parameters.h"
#include "kernel/xtdk_machine.h"
#include "unwarp/cuda/atomics.hpp"
#include "unwarp/cuda/barriers.hpp"
#include "unwarp/cuda/faults.hpp"

inline int unwarp_xpu_core_id() { return threadIdx.x; }
inline int unwarp_xpu_core_count() { return blockDim.x; }
inline int unwarp_xpu_cluster_id() { return blockIdx.x; }
inline int unwarp_xpu_cluster_count() { return gridDim.x; }
inline int unwarp_xpu_physical_cluster_id() { return blockIdx.x; }

// The CPU has the calls of every generation.
inline void unwarp_xpu_require(int, const char*) {}

inline void unwarp_xpu_copy(const volatile void* source, volatile void* target, int bytes,
                            unwarp::xpu::Space, unwarp::xpu::Space, int, const char*) {
  if (bytes < 0) __trap();
  memcpy(const_cast<void*>(target), const_cast<const void*>(source), bytes);
}

inline void unwarp_xpu_fence(int) { __threadfence_block(); }
inline void unwarp_xpu_cluster_barrier() { __syncthreads(); }

inline uint32_t unwarp_xpu_update_global(volatile void* word, unwarp::xpu::Update update,
                                         uint32_t operand, const char*) {
  using unwarp::xpu::Update;
  unsigned* const bits = static_cast<unsigned*>(const_cast<void*>(word));
  int* const number = static_cast<int*>(const_cast<void*>(word));
  if (update == Update::add) return atomicAdd(bits, operand);
  if (update == Update::swap) return atomicExch(bits, operand);
  if (update == Update::bit_and) return atomicAnd(bits, operand);
  if (update == Update::bit_or) return atomicOr(bits, operand);
  if (update == Update::bit_xor) return atomicXor(bits, operand);
  if (update == Update::min) return atomicMin(number, operand);
  if (update == Update::max) return atomicMax(number, operand);
  return update == Update::min_unsigned ? atomicMin(bits, operand) : atomicMax(bits, operand);
}

// With the rest, one core may wait for another. So the front end keeps their callers on fibers.

namespace unwarp::xpu::on_cpu {

constexpr unsigned most_cores = 1024, longest_wait = 1 << 20;

// An OS thread runs one cluster at a time.
inline thread_local unsigned linked_value[most_cores], awaited_groups[most_cores];
inline thread_local int lock;

inline bool is_in(unsigned groups, unsigned core) {
  return groups >> core % groups_per_cluster & 1;
}

}  // namespace unwarp::xpu::on_cpu

// The last core to arrive releases the others.
inline void unwarp_xpu_barrier(unsigned groups) {
  using namespace unwarp::xpu::on_cpu;
  if ((groups &= unwarp::xpu::all_groups) == unwarp::xpu::all_groups) return __syncthreads();
  awaited_groups[threadIdx.x] = groups;
  bool is_last = true;
  for (unsigned core = 0; core < blockDim.x; ++core)
    is_last &= !is_in(groups, core) || awaited_groups[core] == groups;
  for (unsigned core = 0; is_last && core < blockDim.x; ++core)
    if (is_in(groups, core)) awaited_groups[core] = 0;
  for (unsigned turns = 0; awaited_groups[threadIdx.x] != 0; ++turns) {
    if (turns == longest_wait) awaited_groups[threadIdx.x] = 0;
    assert(turns != longest_wait && "a core of these groups never reaches the barrier");
    unwarp_yield();
  }
}

inline uint32_t unwarp_xpu_load_linked(const volatile void* word) {
  unsigned* const bits = static_cast<unsigned*>(const_cast<void*>(word));
  return unwarp::xpu::on_cpu::linked_value[threadIdx.x] = atomicOr(bits, 0u);
}

inline int unwarp_xpu_store_conditional(volatile void* word, uint32_t value) {
  const unsigned linked = unwarp::xpu::on_cpu::linked_value[threadIdx.x];
  return atomicCAS(static_cast<unsigned*>(const_cast<void*>(word)), linked, value) != linked;
}

// Fibers take turns here, and so not during the update.
inline void unwarp_xpu_begin_shared_update(volatile void*, size_t, const char*) {
  __threadfence_block();
}

inline void unwarp_xpu_lock() {
  while (atomicExch(&unwarp::xpu::on_cpu::lock, 1) != 0) unwarp_yield();
}

inline void unwarp_xpu_unlock() { atomicExch(&unwarp::xpu::on_cpu::lock, 0); }

// The IR has no vector types, so these are for fibers too.

inline void unwarp_xpu_move_lanes(void* target, const void* source, size_t lane_bytes,
                                  uint64_t mask) {
  if (mask == UINT64_MAX) return (void)memcpy(target, source, unwarp::xpu::vector_bytes);
  for (size_t offset = 0; offset < unwarp::xpu::vector_bytes; offset += lane_bytes, mask >>= 1)
    if (mask & 1)
      memcpy(static_cast<char*>(target) + offset, static_cast<const char*>(source) + offset,
             lane_bytes);
}

inline void unwarp_xpu_load_vector(void* vector, const volatile void* memory, unwarp::xpu::Space,
                                   size_t lane_bytes, uint64_t mask) {
  unwarp_xpu_move_lanes(vector, const_cast<const void*>(memory), lane_bytes, mask);
}

inline void unwarp_xpu_store_vector(const void* vector, volatile void* memory, unwarp::xpu::Space,
                                    size_t lane_bytes, uint64_t mask) {
  unwarp_xpu_move_lanes(const_cast<void*>(memory), vector, lane_bytes, mask);
}

inline void unwarp_xpu_gather_vector(void* vector, const volatile void* base,
                                     const int32_t* offsets, uint64_t mask) {
  const char* const bytes = static_cast<const char*>(const_cast<const void*>(base));
  for (int lane = 0; lane < 16; ++lane)
    if (mask >> lane & 1) memcpy(static_cast<int32_t*>(vector) + lane, bytes + offsets[lane], 4);
}

inline void unwarp_xpu_count_vector_operation(int) {}

#endif
