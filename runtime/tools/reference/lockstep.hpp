// Keeps the lanes of a warp in step wherever `volatile` would let them notice otherwise.
//
// Lanes stop before each volatile access, and before the access after one. Of the lanes that have
// stopped, those furthest behind go on together, so diverged lanes join again as on a GPU. Lanes
// that turn out to be spinning are set aside, since they may be waiting for the others.
#ifndef UNWARP_TOOLS_LOCKSTEP_HPP
#define UNWARP_TOOLS_LOCKSTEP_HPP

#include <array>
#include <vector>

#include "meetings.hpp"
#include "position.hpp"

namespace unwarp::tools {

class Lockstep {
 public:
  void start_run(unsigned threads);
  void start_block();

  Position& position(unsigned thread) { return lanes_[thread].position; }

  // An access to an address that the thread has not read lately shows that it is not spinning.
  void note_access(unsigned thread, uintptr_t address, bool changes_memory) {
    if (warp_of(thread).overtaking) note_while_overtaking(thread, address, changes_memory);
  }

  // The thread has used up its budget of atomics or accesses, which counts as many steps.
  void note_yield(unsigned thread) { warp_of(thread).idle += 32; }

  runtime::Lanes choose(unsigned warp, runtime::Lanes waiting);

 private:
  struct Lane {
    Position position;
    std::array<uintptr_t, 8> recent_reads;
    unsigned reads;
  };

  struct Warp {
    runtime::Lanes spinning;
    uint64_t overtaking;  // The steps taken since no lane had to wait.
    uint64_t idle;        // Those of them since a lane did something new.
  };

  Warp& warp_of(unsigned thread) { return warps_[thread / runtime::warp_size]; }
  void note_while_overtaking(unsigned thread, uintptr_t address, bool changes_memory);
  runtime::Lanes furthest_behind(unsigned warp, runtime::Lanes among) const;

  std::vector<Lane> lanes_;
  std::vector<Warp> warps_;
  bool has_seen_spinning_ = false;
};

}  // namespace unwarp::tools

#endif
