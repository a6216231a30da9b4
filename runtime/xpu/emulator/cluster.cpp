#include "cluster.hpp"
#include "model.hpp"
#include "xpu_core.hpp"

namespace unwarp::xpu::emulator {
namespace {

CoreSet bit_of(const XpuCore& core) { return CoreSet{1} << core.id(); }
int first_of(CoreSet cores) { return __builtin_ctzll(cores); }

}  // namespace

Cluster::Cluster() = default;
Cluster::~Cluster() = default;

void Cluster::run(Job& job, int id) {
  job_ = &job;
  id_ = id;
  while (cores_.size() < static_cast<size_t>(job.cores))
    cores_.push_back(std::make_unique<XpuCore>(*this, cores_.size()));
  launched_.clear();
  for (int core = 0; core < job.cores; ++core) launched_.push_back(cores_[core].get());
  running_ = all_ = ~CoreSet{0} >> (max_cores - job.cores);
  waiting_ = 0;
  barriers_.clear();
  tickets_given_ = ticket_served_ = 0;
  lock_holder_ = nullptr;
  renew_stamps();
  ordering.meet_all();
  shared.reset(reinterpret_cast<uintptr_t>(job.function->kernel), ordering.floor());

  team_.run(job, launched_);

  if (job.has_failed || !emulation::are_counters_wanted()) return;
  launched_[0]->counts.peak_shared_bytes = shared.watched_bytes() + shared.unwatched_bytes();
  std::lock_guard lock(job.mutex);
  for (const emulation::Core* core : launched_) job.counts.merge(core->counts);
}

bool Cluster::is_stack(uintptr_t address) const {
  return std::any_of(cores_.begin(), cores_.end(),
                     [=](const auto& core) { return core->stack().contains(address); });
}

// Core n is in group n % 16.
CoreSet Cluster::members_of(unsigned groups) const {
  return groups * CoreSet{0x0001000100010001} & all_;
}

void Cluster::barrier(XpuCore& core, unsigned groups) {
  if (groups > all_groups || !(groups >> core.group() & 1))
    core.fail(rules::barrier_mask, {text("the mask %#x is not a set of groups with this core's, %u",
                                         groups, core.group())});
  const CoreSet members = members_of(groups);
  const auto find = [&] {
    return std::find_if(barriers_.begin(), barriers_.end(),
                        [=](const Barrier& open) { return open.members == members; });
  };
  if (find() == barriers_.end()) barriers_.push_back({members, 0});
  find()->arrived |= bit_of(core);
  waiting_ |= bit_of(core);

  const auto absent = [&] { return members & running_ & ~find()->arrived; };
  const auto is_released = [&] { return !(waiting_ & bit_of(core)); };
  if (!core.wait_until([&] { return is_released() || !absent(); }))
    core.fail(rules::deadlock,
              {text("this barrier waits for core %d, which waits for something else",
                    first_of(absent()))});
  if (is_released()) return;

  // This core is the first to see the barrier complete, and opens it for the others.
  if (const CoreSet returned = members & ~running_) {
    core.report(rules::barrier_skipped, [&]() -> Finding {
      return {text("core %d returned without reaching this barrier", first_of(returned))};
    });
  }
  waiting_ &= ~find()->arrived;
  barriers_.erase(find());
  renew_stamps();
  if (members == all_)
    ordering.meet_all();
  else
    ordering.meet(members);
}

void Cluster::note_return(const XpuCore& core) { running_ &= ~bit_of(core); }

void Cluster::lock(XpuCore& core) {
  if (lock_holder_ == &core) core.fail(rules::lock_misuse, {"this core holds the lock already"});
  const unsigned ticket = tickets_given_++;
  if (!core.wait_until([&] { return ticket_served_ == ticket; }))
    core.fail(rules::deadlock, {text("core %d never gives up the lock", lock_holder_->id())});
  lock_holder_ = &core;
  synchronise(core);
}

void Cluster::unlock(XpuCore& core) {
  if (lock_holder_ != &core) core.fail(rules::lock_misuse, {"this core does not hold the lock"});
  synchronise(core);
  lock_holder_ = nullptr;
  ++ticket_served_;
  core.pace();  // Others may need the lock to end a loop that this core is in.
}

void Cluster::synchronise(const XpuCore& core) {
  renew_stamps();
  ordering.synchronise(core.id());
}

void Cluster::advance(const XpuCore& core) {
  renew_stamps();
  ordering.advance(core.id());
}

int Cluster::note_copy_out(const XpuCore& core, uintptr_t target) {
  const CopyOut earlier = std::exchange(copies_out_[target % copies_out_.size()],
                                        {target, ordering.stamp_of(core.id())});
  if (earlier.target != target || ordering.precedes(earlier.stamp, core.id())) return -1;
  return emulation::Ordering::core_of(earlier.stamp);
}

void Cluster::renew_stamps() {
  if (!ordering.is_exhausted()) return;
  ordering.restart();
  shared.forget_history();
  copies_out_ = {};
  if (job_->races) job_->races->note_restart();
}

}  // namespace unwarp::xpu::emulator
