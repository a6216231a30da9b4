// The primitives through which the dialect's calls reach the machine: the emulator, or a CPU.
#ifndef UNWARP_XTDK_MACHINE_H
#define UNWARP_XTDK_MACHINE_H

#include <stddef.h>
#include <stdint.h>

#include "xtdk_qualifiers.h"

namespace unwarp::xpu {

enum class Space { local, shared, group, global };
enum Fence { fence_local = 1, fence_shared = 2, fence_global = 4, fence_all = 7 };
enum class Update { add, swap, bit_and, bit_or, bit_xor, min, max, min_unsigned, max_unsigned };

constexpr unsigned groups_per_cluster = 16, all_groups = 0xffff;
constexpr size_t vector_bytes = 64;

}  // namespace unwarp::xpu

#if defined(UNWARP_XPU) || defined(UNWARP_CHECKING_SPACES) || defined(UNWARP_XPU_EMULATOR)

extern "C" {

int unwarp_xpu_core_id() noexcept;
int unwarp_xpu_core_count() noexcept;
int unwarp_xpu_cluster_id() noexcept;
int unwarp_xpu_cluster_count() noexcept;
int unwarp_xpu_physical_cluster_id() noexcept;

// Faults on an older generation. `call` is the dialect's name for the operation, here and below.
void unwarp_xpu_require(int generation, const char* call) noexcept;

// One side is global. `fence` is the closing one, or 0 for an asynchronous copy.
void unwarp_xpu_copy(const volatile void* source, volatile void* target, int bytes,
                     unwarp::xpu::Space from, unwarp::xpu::Space to, int fence,
                     const char* call) noexcept;
void unwarp_xpu_fence(int spaces) noexcept;
// Joins the cores of the groups whose bits are set.
void unwarp_xpu_barrier(unsigned groups) noexcept;

// These act on shared memory. The store gives 0 if it took place.
uint32_t unwarp_xpu_load_linked(const volatile void* word) noexcept;
int unwarp_xpu_store_conditional(volatile void* word, uint32_t value) noexcept;
// The caller then reads and writes these bytes itself: cores only take turns inside primitives.
void unwarp_xpu_begin_shared_update(volatile void* word, size_t bytes, const char* call) noexcept;
void unwarp_xpu_lock() noexcept;
void unwarp_xpu_unlock() noexcept;

// Gives the old value.
uint32_t unwarp_xpu_update_global(volatile void* word, unwarp::xpu::Update update, uint32_t operand,
                                  const char* call) noexcept;

// These move the lanes whose bits are set in `mask`, and leave the others alone.
void unwarp_xpu_load_vector(void* vector, const volatile void* memory, unwarp::xpu::Space space,
                            size_t lane_bytes, uint64_t mask) noexcept;
void unwarp_xpu_store_vector(const void* vector, volatile void* memory, unwarp::xpu::Space space,
                             size_t lane_bytes, uint64_t mask) noexcept;
// 32-bit lanes of local memory, at offsets in bytes.
void unwarp_xpu_gather_vector(void* vector, const volatile void* base, const int32_t* offsets,
                              uint64_t mask) noexcept;
void unwarp_xpu_count_vector_operation(int lanes) noexcept;
}

#define unwarp_xpu_cluster_barrier() unwarp_xpu_barrier(unwarp::xpu::all_groups)

#else
#include <xpu/on_cpu.h>
#endif

#endif
