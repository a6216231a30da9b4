// Waiting for a condition on atomics: by spinning, or asleep.
#ifndef UNWARP_SRC_WAITING_HPP
#define UNWARP_SRC_WAITING_HPP

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace unwarp::runtime {

// What different threads write is kept this far apart. CPUs fetch 64-byte lines in pairs.
constexpr size_t cache_line = 128;

inline void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

// Returns whether the condition came to hold in time. Calls `pause` every microsecond or so.
template <class Condition, class Pause>
bool spin_until(Condition holds, Pause pause) {
  // Long enough to bridge back-to-back launches, short enough not to matter to an idle program.
  constexpr std::chrono::microseconds spin_time{100};
  if (holds()) return true;
  const auto deadline = std::chrono::steady_clock::now() + spin_time;
  do {
    for (int spin = 0; spin < 64; ++spin, relax())
      if (holds()) return true;
    pause();
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

// Where one thread sleeps. Ringing costs a system call only once for each sleep.
class alignas(cache_line) Bell {
 public:
  template <class Condition>
  void sleep_until(Condition holds) {
    std::unique_lock lock(mutex_);
    rung_.wait(lock, listening(holds));
    is_awaited_ = false;
  }

  // Returns whether the condition came to hold in time.
  template <class Condition>
  bool nap_until(Condition holds, std::chrono::microseconds time) {
    std::unique_lock lock(mutex_);
    const bool held = rung_.wait_for(lock, time, listening(holds));
    is_awaited_ = false;
    return held;
  }

  // Call after making the condition hold.
  void ring() {
    if (!is_awaited_ || !is_awaited_.exchange(false)) return;
    // Once the lock is free the sleeper is waiting, and it need not wake to find the lock held.
    mutex_.lock();
    mutex_.unlock();
    rung_.notify_one();
  }

 private:
  template <class Condition>
  auto listening(Condition holds) {
    return [this, holds] {
      is_awaited_ = true;  // First, so that a ring cannot fall between the test and the sleep.
      return holds();
    };
  }

  std::atomic<bool> is_awaited_{false};
  std::mutex mutex_;
  std::condition_variable rung_;
};

}  // namespace unwarp::runtime

#endif
