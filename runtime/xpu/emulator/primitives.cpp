// The functions of xpu/kernel/xtdk_machine.h. Each hands its call to the running core.
#include "model.hpp"
#include "xpu_core.hpp"

using namespace unwarp::xpu;
using namespace unwarp::xpu::emulator;
using unwarp::emulation::current_core;

namespace {

// Inlined, so that the return address is the primitive's.
__attribute__((always_inline)) inline XpuCore& caller() {
  if (!current_core)
    report_on_host(rules::off_device, {"host code made a call that only a core can"},
                   UNWARP_CALLER);
  current_core->site = UNWARP_CALLER;
  return static_cast<XpuCore&>(*current_core);
}

}  // namespace

int unwarp_xpu_on_core() { return current_core != nullptr; }

int unwarp_xpu_core_id() noexcept { return caller().id(); }
int unwarp_xpu_core_count() noexcept { return caller().cluster().job().cores; }
int unwarp_xpu_cluster_id() noexcept { return caller().cluster().id(); }
int unwarp_xpu_cluster_count() noexcept { return caller().cluster().job().clusters; }
int unwarp_xpu_physical_cluster_id() noexcept { return caller().cluster().id() % model.clusters; }

void unwarp_xpu_require(int generation, const char* call) noexcept {
  caller().require(generation, call);
}

void unwarp_xpu_copy(const volatile void* source, volatile void* target, int bytes, Space from,
                     Space to, int fence, const char* call) noexcept {
  caller().copy(address_of(source), address_of(target), bytes, from, to, fence, call);
}

void unwarp_xpu_fence(int spaces) noexcept {
  XpuCore& core = caller();
  const bool has_copies = !core.transfers.empty();
  core.fence(spaces);
  if (has_copies) core.keep_in_step();
  core.pace();
}

void unwarp_xpu_barrier(unsigned groups) noexcept { caller().barrier(groups); }

uint32_t unwarp_xpu_load_linked(const volatile void* word) noexcept {
  return caller().load_linked(address_of(word));
}

int unwarp_xpu_store_conditional(volatile void* word, uint32_t value) noexcept {
  return !caller().store_conditional(address_of(word), value);
}

void unwarp_xpu_begin_shared_update(volatile void* word, size_t bytes, const char* call) noexcept {
  XpuCore& core = caller();
  core.require(3, call);
  core.begin_shared_update({address_of(word), bytes}, call);
}

void unwarp_xpu_lock() noexcept {
  XpuCore& core = caller();
  core.require(3, "ticket_lock_mix");
  core.cluster().lock(core);
}

void unwarp_xpu_unlock() noexcept {
  XpuCore& core = caller();
  core.require(3, "ticket_unlock_mix");
  core.cluster().unlock(core);
}

uint32_t unwarp_xpu_update_global(volatile void* word, Update update, uint32_t operand,
                                  const char* call) noexcept {
  XpuCore& core = caller();
  core.require(3, call);
  return core.update_global(address_of(word), update, operand, call);
}

void unwarp_xpu_load_vector(void* vector, const volatile void* memory, Space space,
                            size_t lane_bytes, uint64_t mask) noexcept {
  caller().load_vector(static_cast<char*>(vector), address_of(memory), space, lane_bytes, mask);
}

void unwarp_xpu_store_vector(const void* vector, volatile void* memory, Space space,
                             size_t lane_bytes, uint64_t mask) noexcept {
  caller().store_vector(static_cast<const char*>(vector), address_of(memory), space, lane_bytes,
                        mask);
}

void unwarp_xpu_gather_vector(void* vector, const volatile void* base, const int32_t* offsets,
                              uint64_t mask) noexcept {
  caller().gather_vector(static_cast<char*>(vector), address_of(base), offsets, mask);
}

void unwarp_xpu_count_vector_operation(int lanes) noexcept {
  if (!current_core) return;
  ++current_core->counts.vector_operations;
  current_core->counts.vector_lanes += lanes;
}
