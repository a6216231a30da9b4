// The device's calls that start, query and wait for transfers.
#include "hthread_device.h"
#include "rules.hpp"
#include "synchronisation.hpp"

using namespace unwarp::emulation;
using namespace unwarp::emulation::mt3000;

namespace {

Request plain_copy(const char* call, Space buffer, const void* source, void* target, size_t bytes) {
  return {call,
          Shape::dense({address_of(source), bytes}),
          Shape::dense({address_of(target), bytes}),
          {},
          buffer};
}

Shape side(Dsp& core, const void* start, unsigned long rows, unsigned row_bytes, int step) {
  // A count that went negative would otherwise wrap around to a size that looks right.
  if (rows > INT32_MAX) core.fail(rules::out_of_bounds, {text("this transfer has %lu rows", rows)});
  return Shape::of(start, rows, row_bytes, step);
}

unsigned channel_of(Dsp& core, unsigned channel) {
  return core.in_range("channel", static_cast<int>(channel), channel_count);
}

void wait(Dsp& core, unsigned channel) { core.dma.wait(channel_of(core, channel)); }

unsigned gather(Dsp& core, Request request, const void* offsets) {
  request.offsets = static_cast<const uint32_t*>(offsets);
  if (!offsets) core.fail(rules::invalid_address, {"the offsets are a null pointer"});
  if (request.source.rows > 1)
    core.report(rules::guessed,
                [] { return Finding{"the emulator reads the offsets with no gaps between rows"}; });
  return core.dma.start(request);
}

}  // namespace

#define UNWARP_COPIES(name, buffer)                                                    \
  int name(const void* source, void* target, unsigned bytes) {                         \
    UNWARP_CORE.dma.copy(plain_copy(__func__, buffer, source, target, bytes));         \
    return 0;                                                                          \
  }                                                                                    \
  int name##_async(const void* source, void* target, unsigned bytes) {                 \
    return UNWARP_CORE.dma.start(plain_copy(__func__, buffer, source, target, bytes)); \
  }

UNWARP_COPIES(vector_load, Space::am)
UNWARP_COPIES(vector_store, Space::am)
UNWARP_COPIES(scalar_load, Space::sm)
UNWARP_COPIES(scalar_store, Space::sm)

#define SHAPE(name) unsigned long name##_rows, unsigned name##_row_bytes, int name##_step
#define SIDE(name) side(core, name, name##_rows, name##_row_bytes, name##_step)

// Synchronising rows with other cores changes only the timing, and is not modelled.
unsigned dma_p2p(const void* source, SHAPE(source), void* target, SHAPE(target), bool, unsigned) {
  Dsp& core = UNWARP_CORE;
  return core.dma.start({__func__, SIDE(source), SIDE(target)});
}

unsigned dma_p2p_opt(const void* source, SHAPE(source), void* target, SHAPE(target), bool, unsigned,
                     int channel) {
  Dsp& core = UNWARP_CORE;
  return core.dma.start({__func__, SIDE(source), SIDE(target), channel});
}

unsigned dma_broadcast(const void* source, SHAPE(source), void* target, SHAPE(target),
                       unsigned reader, unsigned barrier) {
  Dsp& core = UNWARP_CORE;
  core.report(rules::guessed, [] {
    return Finding{"the emulator has all threads meet, and each receive the source"};
  });
  Request request = {__func__, SIDE(source), SIDE(target)};
  request.shares_source =
      static_cast<int>(core.in_range("core", reader, cores_per_cluster)) != core.id;
  meet(core, barrier, core.group().cores.size());
  return core.dma.start(request);
}

unsigned dma_segment(const void* source, SHAPE(source), void* target, SHAPE(target),
                     unsigned first_core, unsigned cores, unsigned core_step, unsigned barrier) {
  Dsp& core = UNWARP_CORE;
  core.report(rules::guessed, [] {
    return Finding{"the emulator gives each core of the range the source, moved on by the step"};
  });
  const unsigned place = core.id - first_core;
  if (place >= cores) return core.dma.start({__func__, {}, {}});
  Request request = {__func__, SIDE(source), SIDE(target)};
  request.source.start += size_t{place} * core_step;
  meet(core, barrier, cores);
  return core.dma.start(request);
}

unsigned dma_sg(const void* source, const void* offsets, SHAPE(source), void* target,
                SHAPE(target)) {
  Dsp& core = UNWARP_CORE;
  return gather(core, {__func__, SIDE(source), SIDE(target)}, offsets);
}

unsigned dma_sg_opt(const void* source, const void* offsets, SHAPE(source), void* target,
                    SHAPE(target), int channel) {
  Dsp& core = UNWARP_CORE;
  return gather(core, {__func__, SIDE(source), SIDE(target), channel}, offsets);
}

void dma_wait(unsigned channel) { wait(UNWARP_CORE, channel); }
void dma_wait_p2p(unsigned channel) { wait(UNWARP_CORE, channel); }
void dma_wait_sg(unsigned channel) { wait(UNWARP_CORE, channel); }

int dma_query(unsigned channel) {
  Dsp& core = UNWARP_CORE;
  return core.dma.poll(channel_of(core, channel));
}

void dma_clear() {
  Dsp& core = UNWARP_CORE;
  if (!core.transfers.empty())
    core.report(rules::guessed,
                [] { return Finding{"the emulator completes the transfers in flight"}; });
  core.dma.wait_for_all();
}

// Transfers are modelled in the order of their starts, whatever their priority.
void set_prir(unsigned long) {}
