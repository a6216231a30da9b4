// One core of a cluster: what it may touch, and how long its work would take.
#ifndef UNWARP_MT3000_DSP_HPP
#define UNWARP_MT3000_DSP_HPP

#include <array>

#include "clock.hpp"
#include "core.hpp"
#include "dma.hpp"
#include "group.hpp"
#include "heap.hpp"
#include "unwarp/mt3000_vectors.h"

namespace unwarp::emulation::mt3000 {

// What this device counts besides Counts.
struct Tally {
  uint64_t ddr_accesses = 0, gsm_accesses = 0, vector_moves = 0, vector_math_calls = 0;
  uint64_t barriers = 0, locks = 0;
  uint64_t peak_sm_bytes = 0, peak_am_bytes = 0;

  void merge(const Tally& other);
};

// Of shared memory. A copy that writes the bytes which are there already loses nobody's data.
enum class Use { read, write, copy_from, copy_to, copy_same };

class Dsp final : public Core {
 public:
  explicit Dsp(int id);

  void enlist(Group& group, int thread);
  Group& group() const { return *group_; }
  int thread() const { return thread_; }
  Stamp stamp() const { return group_->ordering.stamp_of(id); }

  // Up to date with the operations counted so far.
  Clock& clock();
  // As of its last call into the emulator, which is now for a core that is not running.
  double last_time() const { return clock_.now(); }

  // These fail for what the core may not touch.
  Place locate(uintptr_t address);
  void require_inside(const Place& place, Range range, const char* what);
  void access_vector(uintptr_t address, bool is_write);
  void forget_regions() { recent_regions_ = {}; }
  // Fails if another core's use of the range conflicts with this one.
  void share(const Place& place, Range range, Use use);

  // Gives the id back, if it is below `count`.
  unsigned in_range(const char* what, long id, unsigned count);

  void* allocate(Space space, size_t bytes);
  void release(Space space, void* block);
  size_t free_bytes(Space space) const;

  // For the rules that strict launches leave out.
  template <class Describe>
  void advise(const Rule& rule, Describe describe) {
    if (!launch().is_strict) report(rule, describe);
  }

  const int id;
  Dma dma{*this};
  Tally tally;
  unwarp_bits svr;
  uint64_t first_profiled_cycle = 0;
  bool is_waiting = false;  // For another core, or it has returned.

 private:
  friend Dsp& calling_core(Site site);

  void run() override;
  void check(const Access& access) override;
  void watch(const Watched& object) override;
  std::string identity() const override;

  Heap& heap(Space space) { return space == Space::am ? am_ : sm_; }
  Place locate_in(Space space, uintptr_t address);
  Place locate_in(Region& region, uintptr_t address);
  [[noreturn]] void reject_address(uintptr_t address);
  void check_scalar(const Access& access, const Place& place);
  void check_written(const Place& place, Range range);
  void count_operators();
  void note_usage();
  void note_stack_depth();
  void check_return();

  Group* group_ = nullptr;
  int thread_ = 0;
  Heap sm_, am_;
  std::array<Region*, 4> recent_regions_;
  unsigned next_recent_ = 0;
  size_t deepest_sm_bytes_ = 0;  // The heap and the whole stack.
  Clock clock_;
  double scalar_cycles_ = 0, vector_cycles_ = 0;  // Those that the clock has been charged.
};

// The core that is making the call at `site`. Ends the process if the host is.
Dsp& calling_core(Site site);
#define UNWARP_CORE ::unwarp::emulation::mt3000::calling_core(UNWARP_CALLER)

}  // namespace unwarp::emulation::mt3000

#endif
