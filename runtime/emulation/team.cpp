#include "team.hpp"

#include <cstdlib>
#include <thread>

#include "core.hpp"

namespace unwarp::emulation {
namespace {

// A spin may be waiting for a team on another OS thread, so only time can show that it is in vain.
constexpr std::chrono::seconds patience{10}, eagerness{1};
constexpr uint64_t turns_between_clock_reads = 1024;

}  // namespace

void Team::run(Launch& launch, const std::vector<Core*>& cores) {
  if (launch.has_failed || cores.empty()) return;
  launch_ = &launch;
  running_ = cores.size();
  note_progress();
  Core* previous = cores.back();
  for (Core* core : cores) {
    core->prepare(*this, enter);
    core->previous_ = previous;
    previous->next_ = core;
    previous = core;
  }
  current_core = cores.front();
  host_.switch_from_library(current_core->context_);
  current_core = nullptr;
}

void Team::enter() {
  Core& core = *current_core;
  core.resume();
  core.run();
  core.team_->retire(core);
}

void Team::pass_turn(Core& core) {
  if (launch_->has_failed.load(std::memory_order_relaxed)) abandon(core);
  if (core.next_ == &core) return;
  core.suspend();
  current_core = core.next_;
  core.context_.switch_from_library(current_core->context_);
  core.resume();
}

void Team::yield(Core& core) {
  stalls_ = 0;
  pass_turn(core);
  stalls_ = 0;
}

bool Team::stall(Core& core) {
  if (++stalls_ > running_) return false;
  pass_turn(core);
  return true;
}

bool Team::is_spinning_in_vain() {
  if (++idle_turns_ % turns_between_clock_reads != 0) return false;
  std::this_thread::yield();
  const auto now = std::chrono::steady_clock::now();
  if (idle_turns_ == turns_between_clock_reads) idle_since_ = now;
  if (now - idle_since_ > eagerness) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return now - idle_since_ > patience;
}

void Team::retire(Core& core) {
  core.suspend();
  note_progress();
  if (--running_ == 0) abandon(core);
  core.previous_->next_ = core.next_;
  core.next_->previous_ = core.previous_;
  current_core = core.next_;
  core.context_.switch_from_library(current_core->context_);
  std::abort();
}

void Team::abandon(Core& core) {
  core.context_.switch_from_library(host_);
  std::abort();
}

}  // namespace unwarp::emulation
