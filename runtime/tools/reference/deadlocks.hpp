// Notices when a grid cannot go on.
//
// In a block that has run for a while, each thread's registers and stack are hashed whenever it
// stops. A lap is a stretch in which every thread that can run comes back often, and only to states
// that it has been in before. The grid is deadlocked if all running blocks do laps at once, memory
// stays the same meanwhile, and no other block can start.
#ifndef UNWARP_TOOLS_DEADLOCKS_HPP
#define UNWARP_TOOLS_DEADLOCKS_HPP

#include <cstdint>
#include <vector>

#include "digests.hpp"
#include "run.hpp"

namespace unwarp::tools {

// For one OS thread.
class DeadlockWatch {
 public:
  static void start_run(Run& run);
  static void claim_blocks(uint64_t blocks);
  void leave();

  void start_block(unsigned threads) {
    forget();
    can_run_.resize(threads);
    until_look_ = first_look, next_watch_ = {}, watches_ = 0;
  }

  // `stack_top` is that of the current thread, which waits for others unless `can_run`.
  void thread_stopping(unsigned thread, const char* stack_top, bool can_run) {
    can_run_[thread] = can_run;
    if (__builtin_expect((until_look_ -= can_run ? 16 : 1) < 0, 0))
      look(thread, is_watching() ? thread_digest(stack_top) : 0);
  }

  void thread_ended(unsigned thread) {
    can_run_[thread] = false;
    forget();
  }

  // After progress that no hash would show.
  void forget() {
    if (is_watching()) stop_watching();
  }

  bool is_watching() const { return !samples_.empty(); }

 private:
  static constexpr int first_look = 4096;

  struct Samples {
    std::vector<uint64_t> states;
    unsigned in_lap = 0;
  };

  void look(unsigned thread, uint64_t state);
  bool is_time_to_watch();
  void stop_watching();
  void start_lap();
  bool is_lap_complete() const;
  void finish_lap();

  std::vector<char> can_run_;
  unsigned watches_ = 0;
  int until_look_ = 0;
  Clock::time_point next_watch_;
  std::vector<Samples> samples_;
  size_t until_lap_ = 0;  // New states come in bursts, and a lap is costly to start.
  Clock::time_point lap_start_;
  uint64_t lap_epoch_ = 0, counted_epoch_ = 0, shared_digest_ = 0;
};

}  // namespace unwarp::tools

#endif
