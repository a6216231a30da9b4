#include "model.hpp"
#include "xpu_core.hpp"

namespace unwarp::xpu::emulator {
namespace {

// The host's frames are far larger than the device's, so the stack's depth is only a backstop.
constexpr size_t frame_slack = 32 << 10;

}  // namespace

XpuCore::XpuCore(Cluster& cluster, int id)
    : Core(group_capacity + frame_slack), cluster_(cluster), id_(id) {}

void XpuCore::run() {
  const Job& job = cluster_.job();
  // A core that is alone in its group may use the local memory of the other three.
  const bool may_borrow = !job.is_strict && job.cores <= static_cast<int>(groups_per_cluster);
  local_limit_ = may_borrow ? group_capacity : local_capacity;
  local = {stack().end() - (local_limit_ + frame_slack), local_limit_ + frame_slack};
  unfenced_ = 0;
  waits_ = 0;
  last_allocation_ = last_constants_ = {};
  suspect_.reset();
  link_.reset();
  landed_early_.reset();

  job.function->call(job.function->kernel, job.arguments);

  finish_copies("when the kernel returns");
  cluster_.note_return(*this);
}

std::string XpuCore::identity() const { return text("cluster %d, core %d", cluster_.id(), id_); }

void XpuCore::watch(const Watched& object) {
  if (stack().contains(object.range.start)) return check_local_capacity(object);
  SharedMemory& shared = cluster_.shared;
  if (!shared.contains(object.range.start) || !shared.watch(object, group())) return;
  if (object.is_for_group) return check_local_capacity(object);
  if (shared.watched_bytes() <= shared_capacity) return;
  fail(rules::shared_exceeded,
       {text("'%s' brings the cluster's shared memory to %zu bytes; it has %zu", object.name,
             shared.watched_bytes(), shared_capacity),
        object.name});
}

void XpuCore::check_local_capacity(const Watched& newest) {
  const size_t own = watched_bytes;
  counts.peak_local_bytes = std::max<uint64_t>(counts.peak_local_bytes, own);
  const auto excess = [&]() -> Finding {
    return {text("'%s' brings the core's local memory to %zu bytes; it has %zu", newest.name, own,
                 local_capacity),
            newest.name};
  };
  if (own > local_limit_) fail(rules::local_exceeded, excess());
  // The device gives every core the same frame.
  const size_t members = (cluster_.job().cores - 1 - group()) / groups_per_cluster + 1;
  const size_t together = members * own + cluster_.shared.group_bytes(group());
  if (together > group_capacity) {
    fail(rules::local_exceeded,
         {text("'%s' brings the group's local and group-shared memory to %zu bytes; it has %zu",
               newest.name, together, group_capacity),
          newest.name});
  }
  if (own > local_capacity && own - newest.range.bytes <= local_capacity)
    report(rules::local_borrowed, excess);
}

// The host may reuse the array's bytes at once, so its copies cannot wait for a fence.
void XpuCore::unwatch(const Watched& object) {
  if (transfers.empty() || !marks.flags_in(object.range)) return;
  // Such a copy is not wrong yet: the device's frame outlives the scope, and a fence may follow.
  const auto uses_object = [&](const Transfer& transfer) {
    return transfer.source.overlaps(object.range) || transfer.target.overlaps(object.range);
  };
  const Transfer early =
      *std::find_if(transfers.pending().begin(), transfers.pending().end(), uses_object);
  if (!landed_early_) landed_early_ = early;
  transfers.complete_if(uses_object, [&](const Transfer& transfer) { land(transfer); });
}

void XpuCore::finish_copies(const char* occasion) {
  if (transfers.empty() && !landed_early_) return;
  const Transfer oldest = landed_early_ ? *landed_early_ : transfers.pending().front();
  const emulation::Site running = std::exchange(site, oldest.site);
  report(rules::unfinished_copy, [&]() -> Finding {
    return {text("this %s is still in flight %s", oldest.call, occasion),
            name_at(oldest.target.start)};
  });
  site = running;
  fence(fence_global);
}

void XpuCore::require(int generation, const char* call) {
  if (model.generation < generation)
    fail(rules::absent_call, {text("XPU%d has no %s", model.generation, call)});
}

void XpuCore::barrier(unsigned groups) {
  settle_suspect();
  finish_copies("at a barrier");
  if (std::exchange(unfenced_, 0)) {
    report(rules::unfenced_barrier, [&]() -> Finding {
      return {"no fence lies between a store to shared memory and this barrier",
              name_at(last_shared_store_)};
    });
  }
  cluster_.barrier(*this, groups);
  waits_ = 0;
}

}  // namespace unwarp::xpu::emulator
