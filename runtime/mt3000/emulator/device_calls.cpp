// The device's calls for identity, allocation, output, control and time.
#include <sys/time.h>

#include <cstdio>

#include "costs.hpp"
#include "dsp.hpp"
#include "hthread_device.h"
#include "rules.hpp"

using namespace unwarp::emulation;
using namespace unwarp::emulation::mt3000;

namespace {

unsigned long cycles(Dsp& core) {
  // Reading takes a cycle, so that a loop which watches the clock ends.
  core.clock().spend(Resource::scalar, 1 / prices().clock_ghz);
  return core.clock().now() * prices().clock_ghz;
}

// Only event 0, the cycles, is modelled.
unsigned long reading(Dsp& core, int event) {
  return core.in_range("event", event, event_count) == 0 ? cycles(core) - core.first_profiled_cycle
                                                         : 0;
}

}  // namespace

int get_thread_id() { return UNWARP_CORE.thread(); }
int get_group_size() { return UNWARP_CORE.group().cores.size(); }
int get_core_id() { return UNWARP_CORE.id; }
unsigned get_group_cores() { return UNWARP_CORE.group().order.cores; }

void* vector_malloc(unsigned bytes) { return UNWARP_CORE.allocate(Space::am, bytes); }
void* scalar_malloc(unsigned bytes) { return UNWARP_CORE.allocate(Space::sm, bytes); }
int vector_free(void* block) { return UNWARP_CORE.release(Space::am, block), 0; }
int scalar_free(void* block) { return UNWARP_CORE.release(Space::sm, block), 0; }
int get_am_free_space() { return UNWARP_CORE.free_bytes(Space::am); }
int get_sm_free_space() { return UNWARP_CORE.free_bytes(Space::sm); }

void* hbm_malloc(unsigned long bytes) {
  Group& group = UNWARP_CORE.group();
  void* block = group.allocations.allocate(Space::hbsm, group.order.cluster, bytes, 0);
  if (block) poison({address_of(block), bytes});
  return block;
}

void hbm_free(void* block) {
  Dsp& core = UNWARP_CORE;
  if (!block) return;
  Group& group = core.group();
  const Region* region = group.allocations.before(address_of(block));
  for (Dsp* user : group.cores) {
    if (region && region->range.data() == block && user->transfers.conflicting(region->range, true))
      core.fail(rules::in_flight,
                {text("thread %d has a transfer in flight that uses this block", user->thread())});
    user->forget_regions();
  }
  if (!group.allocations.release(Space::hbsm, block))
    core.fail(rules::bad_free, {"this is no live block from hbm_malloc"});
}

#define UNWARP_WITH_ARGUMENTS(call) \
  va_list arguments;                \
  va_start(arguments, format);      \
  const int length = call;          \
  va_end(arguments);                \
  return length

int hthread_printf(const char* format, ...) {
  UNWARP_WITH_ARGUMENTS(std::vprintf(format, arguments));
}

int hthread_sprintf(char* text, const char* format, ...) {
  UNWARP_WITH_ARGUMENTS(std::vsprintf(text, format, arguments));
}

int hthread_snprintf(char* text, size_t bytes, const char* format, ...) {
  UNWARP_WITH_ARGUMENTS(std::vsnprintf(text, bytes, format, arguments));
}

int hthread_vsnprintf(char* text, size_t bytes, const char* format, va_list arguments) {
  return std::vsnprintf(text, bytes, format, arguments);
}

void dsp_abort(int code) {
  UNWARP_CORE.fail(rules::aborted, {text("the kernel called dsp_abort(%d)", code)});
}

void dsp_halt() { UNWARP_CORE.fail(rules::aborted, {"the kernel called dsp_halt()"}); }

void dsp_sleep(unsigned long microseconds) {
  Dsp& core = UNWARP_CORE;
  core.clock().spend(Resource::synchronisation, microseconds * 1e3);
  core.pace();
}

unsigned long get_clk() { return cycles(UNWARP_CORE); }

int hthread_gettimeofday(timeval* time, void*) {
  const long microseconds = cycles(UNWARP_CORE) / prices().clock_ghz / 1e3;
  *time = {microseconds / 1000000, microseconds % 1000000};
  return 0;
}

void prof_start(int event) {
  Dsp& core = UNWARP_CORE;
  core.first_profiled_cycle += reading(core, event);
}

unsigned long prof_read(int event) { return reading(UNWARP_CORE, event); }
unsigned long prof_end(int event) { return reading(UNWARP_CORE, event); }
