#include "monitor.hpp"

#include "errors.hpp"
#include "global_memory.hpp"
#include "grid.hpp"

namespace unwarp::tools {

using runtime::Lanes;
using runtime::warp_size;

void Monitor::start_run(Run& run, unsigned number) {
  Worker::start_run(run, number);
  is_checked_ = run.order == 0;
  if (!is_checked_) return;
  const unsigned threads = runtime::volume(run.block);
  recent_.fill({&nothing_, 0});
  habits_.resize(threads);
  only_counting_ = {};
  shared_.start_run(run.shared_bytes);
  ordering_.start_run(number, threads);
  races_.start_run();
  uninitialized_.start_run(run.traits.has_padded_words);
}

bool Monitor::starting_block() {
  if (is_checked_) {
    shared_.start_block();
    ordering_.start_block(current_block());
    barriers_.opened();
  }
  return Worker::starting_block();
}

void Monitor::leaving() {
  if (is_checked_ && ordering_.is_out_of_time() && learn(Fact::out_of_time))
    report(Json().add("code", "race").add("cause", "unchecked"));
  Worker::leaving();
}

void Monitor::thread_started() {
  locals_.start_thread(thread_->rank);
  habits_[thread_->rank].reset();
}

void Monitor::barrier_opened() {
  if (!is_checked_) return;
  barriers_.opened();
  ordering_.barrier();
  seeds_.forget();
}

void Monitor::reaching_meeting(const unwarp_warp_request& request) {
  uninitialized_.excuse();
  if (request.operation == unwarp_warp_active_mask)
    only_counting_[thread_->rank / warp_size] |= Lanes{1} << thread_->rank % warp_size;
}

void Monitor::lanes_met(unsigned warp, Lanes lanes, Lanes alive) {
  if (!is_checked_) return;
  if (only_counting_[warp] & lanes)
    only_counting_[warp] &= ~lanes;
  else
    ordering_.meeting(warp, lanes, alive);
}

Buffer* Monitor::look_up(const Access& access) {
  if (locals_.holds(access.address)) {
    if (access.is_write()) note_progress();
    const Buffer* local = locals_.nearest(thread_->rank, access.address);
    if (local && local->holds(access)) {
      if (uninitialized_.has_doubt()) uninitialized_.settle();
      uninitialized_.check(*local, access);
      return nullptr;
    }
  }
  Buffer* buffer = shared_.find(access);
  if (!buffer) buffer = runtime::global<GlobalMemory>().find(access);
  if (buffer) {
    recent_[site_tag(access.site) % recent_.size()] = {buffer, access.site};
  } else {
    settle();
    judge_stray(access, surroundings(access.site));
  }
  return buffer;
}

Surroundings Monitor::surroundings(uintptr_t site) const {
  const Recent& recent = recent_[site_tag(site) % recent_.size()];
  const bool is_known = recent.site == site && recent.buffer->bytes;
  return {shared_, locals_, thread_->rank, is_known ? recent.buffer : nullptr};
}

void Monitor::overrun(const Access& access) {
  settle();
  judge_overrun(access, surroundings(access.site));
}

Monitor::Habits& Monitor::habits() {
  std::optional<Habits>& own = habits_[thread_->rank];
  return own ? *own : own.emplace();
}

void Monitor::check_signal(Buffer& buffer, const Access& access) {
  VolatileUse& use = habits().volatiles;
  Kind kind = Kind::atomic;
  if (access.is_atomic())
    use.note_atomic();
  else
    kind = use.note(access, position() ? position()->basic_block() : access.site);
  if (access.is_write() && habits().locks.unlocks(access.address)) ordering_.fence(true);
  if (!access.is_read()) ordering_.release(access.address);
  races_.check(buffer, access, kind, use.has_tested());
  if (access.is_read()) ordering_.acquire(access.address);
}

void Monitor::before_atomic(const Access& access, uint64_t operand) {
  if (access.operation == Operation::compare_and_swap) seeds_.note_swap(access.address);
  if (access.operation != Operation::atomic && habits().locks.unlocks(access.address, operand))
    ordering_.fence(true);
  check(access);
}

void Monitor::after_atomic(const Access& access, uint64_t old, uint64_t next) {
  ordering_.acquire(access.address);
  if (access.operation != Operation::atomic && old != next)
    habits().locks.note_swap(access.address, old);
  races_.settle();
}

void Monitor::fence(bool is_for_device) {
  settle();
  ordering_.fence(is_for_device);
}

}  // namespace unwarp::tools
