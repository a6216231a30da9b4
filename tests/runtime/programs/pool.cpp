// The thread pool, through `spread`. A slow machine cannot fail a case.
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "../../../runtime/src/cpus.hpp"
#include "../../../runtime/src/shares.hpp"
#include "../../../runtime/src/thread_pool.hpp"
#include "check.hpp"

using namespace unwarp::runtime;
using namespace std::chrono_literals;

// Alone, with spinning workers, and with all workers.
constexpr Work expectations[] = {Work{0}, Work{10}, unknown_work};

template <class Body>
void for_blocks(uint64_t count, unsigned threads, Work expected, Body body) {
  const auto run = [](const void* context, uint64_t first, uint64_t end) {
    for (uint64_t block = first; block < end; ++block) (*static_cast<const Body*>(context))(block);
  };
  spread(count, threads, run, &body, expected);
}

template <class Condition>
void await(Condition holds) {
  while (!holds()) std::this_thread::sleep_for(50us);
}

// Ends only if every thread has a block at once. Returns each block's thread.
std::vector<pthread_t> meet(Work expected) {
  std::vector<pthread_t> threads(pool_size());
  std::atomic<unsigned> arrived{0};
  for_blocks(pool_size(), pool_size(), expected, [&](uint64_t block) {
    threads[block] = pthread_self();
    ++arrived;
    await([&] { return arrived == pool_size(); });
  });
  return threads;
}

// The CPU time that a thread has had, which stands still only while it does not run.
long long nanoseconds_used(pthread_t thread) {
  clockid_t clock;
  timespec time;
  CHECK(pthread_getcpuclockid(thread, &clock) == 0 && clock_gettime(clock, &time) == 0);
  return time.tv_sec * 1'000'000'000LL + time.tv_nsec;
}

long long used_by_workers(const std::vector<pthread_t>& threads) {
  long long sum = 0;
  for (const pthread_t thread : threads)
    if (thread != pthread_self()) sum += nanoseconds_used(thread);
  return sum;
}

// Never ends if a worker keeps spinning, or keeps waking to look for work.
void await_sleep(const std::vector<pthread_t>& threads) {
  for (long long before = -1, now; (now = used_by_workers(threads)) != before; before = now)
    std::this_thread::sleep_for(100ms);
}

CASE(each_block_runs_once_on_allowed_threads) {
  for (unsigned round = 0; round < 3000; ++round) {
    const unsigned count = 1 + round * 7 % 211, allowed = 1 + round % 7;
    std::vector<int> runs(count);
    std::vector<pthread_t> threads(count);
    for_blocks(count, allowed, expectations[round % 3], [&](uint64_t block) {
      ++runs[block];
      threads[block] = pthread_self();
      if (round % 100 == 0) std::this_thread::sleep_for(20us);
    });
    CHECK(runs == std::vector<int>(count, 1));
    std::sort(threads.begin(), threads.end());
    CHECK(std::unique(threads.begin(), threads.end()) - threads.begin() <= allowed);
  }
}

CASE(idle_workers_sleep_and_come_to_any_job_that_lasts) {
  const std::vector<pthread_t> threads = meet(unknown_work);
  for (const Work expected : expectations) {
    meet(expected);
    await_sleep(threads);
    meet(expected);
  }
}

CASE(workers_leave_little_work_alone_unless_it_lasts) {
  const pthread_t caller = pthread_self();
  for (int round = 0; round < 50; ++round) {
    meet(unknown_work);  // Now they are spinning.
    std::atomic<bool> was_helped{false};
    const auto start = std::chrono::steady_clock::now();
    for_blocks(3, pool_size(), Work{0}, [&](uint64_t) {
      if (pthread_self() != caller) was_helped = true;
      std::this_thread::sleep_for(1us);
    });
    CHECK(!was_helped || std::chrono::steady_clock::now() - start >= 500us);
  }
}

CASE(blocks_may_wait_for_earlier_ones_whatever_is_expected) {
  for (const Work expected : expectations) {
    std::atomic<uint64_t> done{0};
    for_blocks(300, pool_size(), expected, [&](uint64_t block) {
      await([&] { return done == block; });
      ++done;
    });
    CHECK(done == 300);
  }
}

// A heavy block is one that lasts until another heavy block runs on another thread.
CASE(heavy_stretches_are_divided) {
  if (pool_size() == 1) return;
  const std::pair<uint64_t, uint64_t> stretches[] = {{0, 2}, {9998, 10000}, {2000, 2400}};
  for (const auto& [first, end] : stretches) {
    std::atomic<unsigned> started{0};
    for_blocks(10000, pool_size(), unknown_work, [&, first = first, end = end](uint64_t block) {
      if (block < first || block >= end) return;
      ++started;
      await([&] { return started > 1; });
    });
  }
}

CASE(threads_start_on_their_own_share_and_finish_the_others) {
  Shares shares(4);
  shares.deal(10, 4, 1);
  std::vector<uint64_t> order;
  CHECK(shares.work_through(2, [&](uint64_t first, uint64_t) { order.push_back(first); }) == 10);
  CHECK(order == std::vector<uint64_t>{6, 7, 8, 9, 0, 1, 2, 3, 4, 5});
}

CASE(affinity_limits_the_pool_unless_the_user_does) {
  cpu_set_t cpus;
  CPU_ZERO(&cpus);
  CPU_SET(sched_getcpu(), &cpus);
  CHECK(sched_setaffinity(0, sizeof cpus, &cpus) == 0);
  CHECK(usable_cpus() == 1);
  CHECK(pool_size() == unsigned(std::atoi(std::getenv("UNWARP_THREADS"))));
}
