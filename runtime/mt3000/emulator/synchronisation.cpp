// Barriers and locks. They order the cores' accesses, and join their clocks.
#include "synchronisation.hpp"

#include "costs.hpp"
#include "hthread_device.h"
#include "rules.hpp"

namespace unwarp::emulation::mt3000 {
namespace {

template <class Ready>
bool wait_for_others(Dsp& core, Ready is_ready) {
  core.is_waiting = true;
  const bool has_ended = core.wait_until(is_ready);
  core.is_waiting = false;
  return has_ended;
}

void open(Group& group, Barrier& barrier) {
  const auto has_arrived = [&](const Dsp* core) { return barrier.arrived >> core->id & 1; };
  Clock latest;
  for (Dsp* core : group.cores)
    if (has_arrived(core)) latest.join(core->clock());
  if (barrier.arrived == group.order.cores) {
    latest = group.drain(latest);
    group.ordering.meet_all();
  } else {
    group.ordering.meet(barrier.arrived);
  }
  latest.spend(Resource::synchronisation, prices().barrier_ns);
  for (Dsp* core : group.cores) {
    if (!has_arrived(core)) continue;
    core->clock() = latest;
    core->is_waiting = false;
  }
  barrier.arrived = 0;
  ++barrier.openings;
}

// Cores take turns of any length, but must reach a lock in the order of their clocks. Else the
// first would take it for all of its run, and the others' time would only begin after that.
void let_earlier_cores_run(Dsp& core) {
  const double now = core.clock().now();
  const std::vector<Dsp*>& cores = core.group().cores;
  const auto is_earlier = [&](Dsp* other) {
    return !other->is_waiting && other->last_time() < now;
  };
  // The earliest never waits here, so this always ends.
  static_cast<void>(
      core.wait_until([&] { return std::none_of(cores.begin(), cores.end(), is_earlier); }));
}

Lock& lock_of(Dsp& core, unsigned id) {
  return core.group().locks[core.in_range("lock", static_cast<int>(id), lock_count)];
}

bool is_free(const Lock& lock, bool is_exclusive) {
  return !lock.holders || (!is_exclusive && !lock.is_exclusive);
}

void take(Dsp& core, Lock& lock, bool is_exclusive) {
  lock.holders |= 1u << core.id;
  lock.is_exclusive = is_exclusive;
  core.clock().join(is_exclusive ? lock.last_release : lock.last_exclusive_release);
  core.clock().spend(Resource::synchronisation, prices().lock_ns);
  core.group().ordering.synchronise(core.id);
  ++core.tally.locks;
}

void acquire(Dsp& core, unsigned id, bool is_exclusive) {
  Lock& lock = lock_of(core, id);
  let_earlier_cores_run(core);
  if (!wait_for_others(core, [&] { return is_free(lock, is_exclusive); }))
    core.fail(rules::deadlock, {text("lock %u is held by core %d, and no core can go on", id,
                                     __builtin_ctz(lock.holders))});
  take(core, lock, is_exclusive);
}

int try_to_acquire(Dsp& core, unsigned id, bool is_exclusive) {
  Lock& lock = lock_of(core, id);
  core.report(rules::guessed,
              [] { return Finding{"the emulator takes 0 to mean that the lock was taken"}; });
  let_earlier_cores_run(core);
  if (is_free(lock, is_exclusive)) return take(core, lock, is_exclusive), 0;
  core.clock().spend(Resource::synchronisation, prices().lock_ns);
  core.poll({address_of(&lock.holders), sizeof lock.holders});
  return 1;
}

void release(Dsp& core, unsigned id) {
  Lock& lock = lock_of(core, id);
  if (!(lock.holders >> core.id & 1))
    core.fail(rules::bad_unlock, {text("this core does not hold lock %u", id)});
  lock.holders &= ~(1u << core.id);
  core.clock().spend(Resource::synchronisation, prices().lock_ns);
  lock.last_release.join(core.clock());
  if (lock.is_exclusive) lock.last_exclusive_release = core.clock();
  core.group().ordering.synchronise(core.id);
  core.note_progress();
}

}  // namespace

void meet(Dsp& core, unsigned id, unsigned count) {
  Barrier& barrier =
      core.group().barriers[core.in_range("barrier", static_cast<int>(id), barrier_count)];
  if (count == 0 || count > cores_per_cluster)
    core.fail(rules::bad_id,
              {text("a barrier is for 1 to %d cores, and not for %u", cores_per_cluster, count)});
  if (barrier.arrived && barrier.expected != count)
    core.fail(rules::deadlock, {text("barrier %u is asked to wait for %u cores, and for %u", id,
                                     barrier.expected, count)});
  barrier.expected = count;
  barrier.arrived |= 1u << core.id;
  ++core.tally.barriers;

  const auto arrivals = [&] { return static_cast<unsigned>(__builtin_popcount(barrier.arrived)); };
  const uint64_t openings = barrier.openings;
  if (arrivals() == count) open(core.group(), barrier);
  if (!wait_for_others(core, [&] { return barrier.openings != openings; }))
    core.fail(rules::deadlock,
              {text("only %u of %u threads reach barrier %u", arrivals(), count, id)});
}

}  // namespace unwarp::emulation::mt3000

using namespace unwarp::emulation;
using namespace unwarp::emulation::mt3000;

void group_barrier(unsigned barrier) {
  Dsp& core = UNWARP_CORE;
  meet(core, barrier, core.group().cores.size());
}

void core_barrier(unsigned barrier, unsigned cores) { meet(UNWARP_CORE, barrier, cores); }

int core_barrier_wait(unsigned barrier, unsigned cores, unsigned long) {
  Dsp& core = UNWARP_CORE;
  core.report(rules::guessed, [] { return Finding{"the emulator never lets this wait time out"}; });
  meet(core, barrier, cores);
  return 0;
}

void rwlock_rdlock(unsigned lock) { acquire(UNWARP_CORE, lock, false); }
void rwlock_wrlock(unsigned lock) { acquire(UNWARP_CORE, lock, true); }
void rwlock_unlock(unsigned lock) { release(UNWARP_CORE, lock); }
int rwlock_try_rdlock(unsigned lock) { return try_to_acquire(UNWARP_CORE, lock, false); }
int rwlock_try_wrlock(unsigned lock) { return try_to_acquire(UNWARP_CORE, lock, true); }
