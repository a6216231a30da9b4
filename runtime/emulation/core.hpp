// An emulated core: a fiber, whose stack is its local memory. A device derives its own from this.
#ifndef UNWARP_EMULATION_CORE_HPP
#define UNWARP_EMULATION_CORE_HPP

#include <atomic>
#include <string>
#include <vector>

#include "context.hpp"
#include "counters.hpp"
#include "faults.hpp"
#include "instructions.hpp"
#include "local_marks.hpp"
#include "stacks.hpp"
#include "team.hpp"
#include "transfers.hpp"

namespace unwarp::emulation {

// What all cores of one launch share.
struct Launch {
  const char* name = "";
  bool is_strict = false;
  bool raises = false;  // A fault goes to unwarp_report_failure, instead of ending the process.
  const BlockCosts* costs = nullptr;  // Null unless operations are counted.
  std::atomic<bool> has_failed{false};
};

// A load or store that device code is about to make.
struct Access {
  Range range;
  bool is_write;
  bool synchronises;  // It is volatile or atomic.
  size_t alignment;   // What its type promises, up to four bytes.
};

class Core {
  runtime::Stacks stack_{1};  // First, since `marks` is made from it.

 public:
  // The top `local_bytes` of the stack are tracked in `marks`.
  explicit Core(size_t local_bytes);
  virtual ~Core() = default;

  // The device's part. These run on the core's fiber.
  virtual void run() = 0;
  // Sees each access but the plain, aligned ones to `local` that meet no copy in flight.
  virtual void check(const Access& access) = 0;
  // `object` is in `locals` by now, if it is on the stack.
  virtual void watch(const Watched& object) = 0;
  // A watched object on the stack is about to end.
  virtual void unwatch(const Watched&) {}
  // Such as "cluster 2, core 17".
  virtual std::string identity() const = 0;
  // Before other cores take a turn, and when this one has it back.
  virtual void suspend() {}
  virtual void resume() {}

  Launch& launch() const { return team_->launch(); }
  Range stack() const { return {address_of(stack_[0]), runtime::fiber_stack_bytes - headroom}; }

  // Lets other cores run until `is_ready()`. False if all of the team wait, and none can go on.
  template <class Ready>
  [[nodiscard]] bool wait_until(Ready is_ready) {
    team_->note_progress();
    while (!is_ready())
      if (!team_->stall(*this)) return false;
    team_->note_progress();
    return true;
  }

  // Before a read that may be a spin's. If it sees what it saw last time, others soon get a turn.
  void poll(Range range);
  // Before anything else that a spin may repeat.
  void pace() {
    if (++paces_ % paces_per_turn == 0) team_->yield(*this);
  }
  void give_way() { team_->yield(*this); }
  // After something that another core may be waiting for.
  void note_progress() { team_->note_progress(); }

  // Ends the process, or abandons the launch.
  [[noreturn]] void fail(const Rule& rule, const Finding& finding);

  // Fails or warns, as the rule says. `describe()` gives the Finding, and is called only if needed.
  template <class Describe>
  void report(const Rule& rule, Describe describe) {
    if (is_error(rule)) fail(rule, describe());
    if (is_news(rule)) warn(rule, describe());
  }

  const Watched* local_at(uintptr_t address) const;
  int begin_watch(const Watched& object);
  void end_watch(int token);

  // The hooks use these at each access, so they lie together.
  LocalMarks marks;
  Range local;    // The part of `marks.memory()` in which accesses need no `check`. At first, all.
  Counts counts;  // Of this run. Their peaks are for the device to keep.
  const BlockCosts* costs = nullptr;
  Site site = 0;  // Of the running hook or primitive.

  Transfers transfers;
  std::vector<Watched> locals;  // The watched objects on the stack, oldest first.
  size_t watched_bytes = 0;     // Their sum.

 private:
  friend class Team;
  // A prime, or a loop that takes and releases a lock might hold it at the end of every turn.
  static constexpr unsigned paces_per_turn = 1021, repeats_per_turn = 16;
  // Unused, above the stack, so that an index past local memory reaches no other memory.
  static constexpr size_t headroom = 64 << 10;

  void prepare(Team& team, void (*entry)());
  bool is_error(const Rule& rule) const;
  bool is_news(const Rule& rule);
  void warn(const Rule& rule, const Finding& finding) const;
  std::string party() const;

  runtime::Context context_;
  Team* team_ = nullptr;
  Core *next_ = nullptr, *previous_ = nullptr;  // Among those that have not returned.
  unsigned paces_ = 0, repeats_ = 0;
  uintptr_t polled_address_ = 0;
  uint64_t polled_value_ = 0;
  std::vector<std::pair<const Rule*, Site>> breaches_;
};

// Null in host code. Initial-exec, because each access of device code reads it.
extern __thread Core* current_core __attribute__((tls_model("initial-exec"), visibility("hidden")));

}  // namespace unwarp::emulation

#endif
