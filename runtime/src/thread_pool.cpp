#include "thread_pool.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <thread>

#include "errors.hpp"

namespace unwarp::runtime {
namespace {

constexpr long max_pool_size = 1024;

// A ported kernel keeps the locals of a whole block on the stack. Untouched pages cost nothing.
constexpr size_t worker_stack_bytes = size_t{256} << 20;

// Long enough to bridge back-to-back launches, short enough not to matter to an idle program.
constexpr std::chrono::microseconds spin_time{100};

thread_local bool in_range = false;

unsigned usable_cpus() {
#ifdef __linux__
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) == 0) return CPU_COUNT(&cpus);
#endif
  return std::max(1u, std::thread::hardware_concurrency());
}

unsigned choose_pool_size() {
  const char* text = std::getenv("UNWARP_THREADS");
  if (!text || !*text) return usable_cpus();
  char* end;
  const long size = std::strtol(text, &end, 10);
  if (*end || size < 1 || size > max_pool_size)
    fatal("UNWARP_THREADS is '%s', but must be a whole number from 1 to %ld", text, max_pool_size);
  return static_cast<unsigned>(size);
}

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

// Lets threads wait for a condition on atomics, spinning at first and then asleep.
class Signal {
 public:
  template <class Condition>
  void wait_until(Condition holds) {
    if (holds()) return;
    const auto deadline = std::chrono::steady_clock::now() + spin_time;
    do {
      for (int spin = 0; spin < 64; ++spin, relax())
        if (holds()) return;
    } while (std::chrono::steady_clock::now() < deadline);

    std::unique_lock lock(mutex_);
    ++sleepers_;
    wake_.wait(lock, holds);
    --sleepers_;
  }

  // Call after making the condition hold.
  void notify() {
    if (sleepers_ == 0) return;
    std::lock_guard lock(mutex_);
    wake_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable wake_;
  std::atomic<unsigned> sleepers_{0};
};

struct Job {
  uint64_t count;
  unsigned threads;
  RangeFunction run;
  const void* context;
  alignas(64) std::atomic<uint64_t> next{0};

  // Ranges shrink toward the end, so that threads finish together without many claims.
  void take_part() {
    const uint64_t smallest = std::max<uint64_t>(1, count / (32 * threads));
    in_range = true;
    for (uint64_t first = next; first < count;) {
      const uint64_t size = std::max(smallest, (count - first) / (4 * threads));
      const uint64_t end = std::min(count, first + size);
      if (!next.compare_exchange_weak(first, end)) continue;
      run(context, first, end);
      first = next;
    }
    in_range = false;
  }
};

// The workers are detached and the pool is never destroyed, so nothing waits for them at exit.
class Pool {
 public:
  explicit Pool(unsigned workers) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, worker_stack_bytes);
    for (unsigned started = 0; started < workers; ++started) {
      pthread_t thread;
      if (const int error = pthread_create(&thread, &attributes, serve, this))
        fatal("cannot start a worker thread (%s); set UNWARP_THREADS lower", std::strerror(error));
    }
    pthread_attr_destroy(&attributes);
  }

  // Waits only for workers that joined, so one that is slow to wake delays nothing.
  void run(Job& job) {
    job_ = &job;
    ++generation_;
    posted_.notify();
    job.take_part();
    job_ = nullptr;
    finished_.wait_until([this] { return joined_ == 0; });
  }

 private:
  static void* serve(void* address) {
    Pool& pool = *static_cast<Pool*>(address);
    const unsigned rank = ++pool.ranks_given_;
    for (uint64_t seen = 0;;) {
      pool.posted_.wait_until([&] { return pool.generation_ != seen; });
      seen = pool.generation_;
      ++pool.joined_;  // Before reading job_, which keeps the job alive.
      Job* job = pool.job_;
      if (job && rank < job->threads) job->take_part();
      if (--pool.joined_ == 0) pool.finished_.notify();
    }
    return nullptr;
  }

  std::atomic<unsigned> ranks_given_{0};
  std::atomic<uint64_t> generation_{0};
  std::atomic<Job*> job_{nullptr};
  std::atomic<unsigned> joined_{0};
  Signal posted_, finished_;
};

Pool* started_pool = nullptr;

Pool& pool() {
  // A forked child has none of the workers, and starts its own.
  [[maybe_unused]] static const int hooked =
      pthread_atfork(nullptr, nullptr, [] { started_pool = nullptr; });
  if (!started_pool) started_pool = new Pool(pool_size() - 1);
  return *started_pool;
}

}  // namespace

unsigned pool_size() {
  static const unsigned size = choose_pool_size();
  return size;
}

void spread(uint64_t count, unsigned max_threads, RangeFunction run, const void* context) {
  const unsigned threads = std::min(max_threads, pool_size());
  if (count > 1 && threads > 1) {
    Job job{count, threads, run, context};
    pool().run(job);
  } else {
    in_range = true;
    run(context, 0, count);
    in_range = false;
  }
}

bool running_blocks() { return in_range; }

}  // namespace unwarp::runtime
