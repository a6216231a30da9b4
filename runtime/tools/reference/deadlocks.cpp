#include "deadlocks.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>

#include "device_launch_parameters.h"
#include "digests.hpp"
#include "errors.hpp"
#include "fibers.hpp"
#include "grid.hpp"
#include "reports.hpp"

namespace unwarp::tools {
namespace {

using namespace std::chrono_literals;

constexpr size_t most_states = 64;  // A thread with more is getting somewhere.

// More than a warp's turn, so that each thread that has been released has run since.
constexpr unsigned stops_per_lap = 160;

struct Grid {
  std::mutex mutex;
  Run* run;
  uint64_t claimed_blocks;
  unsigned running_blocks;
  uint64_t epoch = 1;  // Ends whenever something happens that might release a thread.
  unsigned lapped_blocks;
  std::optional<uint64_t> memory_digest;  // After the laps of the epoch before, if it was idle.

  void end_epoch(std::optional<uint64_t> digest = {}) {
    ++epoch, lapped_blocks = 0, memory_digest = digest;
  }
};

Grid& grid() { return runtime::global<Grid>(); }

// In other orders, waiting in vain is common and harmless, so it must be found quickly.
Clock::duration time_between_watches() { return grid().run->order ? 2ms : 100ms; }
Clock::duration shortest_lap() { return grid().run->order ? 0ms : 250ms; }

[[noreturn]] void abandon_run() {
  grid().run->is_abandoned = true;
  runtime::abandon_block();
}

}  // namespace

void DeadlockWatch::start_run(Run& run) {
  grid().run = &run;
  grid().claimed_blocks = grid().running_blocks = 0;
  grid().end_epoch();
}

void DeadlockWatch::claim_blocks(uint64_t blocks) {
  std::lock_guard lock(grid().mutex);
  grid().claimed_blocks += blocks, ++grid().running_blocks;
  grid().end_epoch();
}

void DeadlockWatch::leave() {
  forget();
  std::lock_guard lock(grid().mutex);
  --grid().running_blocks;
  grid().end_epoch();
}

void DeadlockWatch::look(unsigned thread, uint64_t state) {
  if (grid().run->is_abandoned) runtime::abandon_block();
  if (!is_watching() && !is_time_to_watch()) return void(until_look_ = first_look);
  until_look_ = 0;
  Samples& own = samples_[thread];
  if (std::find(own.states.begin(), own.states.end(), state) == own.states.end()) {
    own.states.push_back(state);
    if (own.states.size() > most_states) return stop_watching();
    lap_epoch_ = 0, until_lap_ = samples_.size();
    std::lock_guard lock(grid().mutex);
    grid().end_epoch();
  } else if (!lap_epoch_) {
    if (until_lap_ == 0 || --until_lap_ == 0) start_lap();
  } else if (++own.in_lap % stops_per_lap == 0 && is_lap_complete()) {
    finish_lap();
  }
}

bool DeadlockWatch::is_time_to_watch() {
  const auto now = Clock::now();
  if (now > grid().run->deadline) abandon_run();
  if (next_watch_ == Clock::time_point{})
    next_watch_ = now + time_between_watches() * (1 << std::min(watches_++, 5u));
  if (now < next_watch_ || (grid().run->traits.uses_heap && !grid().run->order)) return false;
  samples_.resize(can_run_.size());
  return true;
}

void DeadlockWatch::stop_watching() {
  samples_.clear();
  until_look_ = first_look, next_watch_ = {}, lap_epoch_ = 0;
  std::lock_guard lock(grid().mutex);
  grid().end_epoch();
}

void DeadlockWatch::start_lap() {
  for (Samples& samples : samples_) samples.in_lap = 0;
  lap_start_ = Clock::now();
  shared_digest_ = shared_memory_digest();
  std::lock_guard lock(grid().mutex);
  lap_epoch_ = grid().epoch;
}

bool DeadlockWatch::is_lap_complete() const {
  if (Clock::now() - lap_start_ < shortest_lap()) return false;
  for (size_t thread = 0; thread < samples_.size(); ++thread)
    if (can_run_[thread] && samples_[thread].in_lap <= 2 * samples_[thread].states.size())
      return false;
  return true;
}

void DeadlockWatch::finish_lap() {
  if (shared_memory_digest() != shared_digest_) return stop_watching();
  Grid& all = grid();
  const Run& run = *all.run;
  std::unique_lock lock(all.mutex);
  if (std::exchange(lap_epoch_, 0) != all.epoch) return;
  if (std::exchange(counted_epoch_, all.epoch) != all.epoch) ++all.lapped_blocks;
  const uint64_t blocks = runtime::volume(run.grid);
  const bool can_start = all.claimed_blocks < blocks && all.running_blocks < run.concurrent_blocks;
  if (all.lapped_blocks < all.running_blocks || can_start) return;
  if (run.order) return lock.unlock(), abandon_run();
  const uint64_t digest = global_memory_digest(run);
  if (all.memory_digest != digest) return all.end_epoch(digest);
  report_and_exit(finding("deadlock", "spinning").add("concurrent_blocks", run.concurrent_blocks));
}

}  // namespace unwarp::tools
