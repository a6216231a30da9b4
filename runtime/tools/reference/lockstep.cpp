#include "lockstep.hpp"

#include <algorithm>

namespace unwarp::tools {

using runtime::Lanes;
using runtime::warp_size;

namespace {

// The steps after which lanes are taken to be spinning.
struct Patience {
  uint64_t idle, overtaking;
};

// A lane that waits for another warp should find its own warp still waiting afterwards. But a
// kernel that has once had to be helped along, as one with a lock has, will need it again.
constexpr Patience at_first = {1 << 18, 1 << 24}, after_spinning = {1 << 9, 1 << 16};

}  // namespace

void Lockstep::start_run(unsigned threads) {
  if (lanes_.size() < threads) lanes_.resize(threads);
  warps_.resize((threads + warp_size - 1) / warp_size);
  has_seen_spinning_ = false;
}

void Lockstep::start_block() { std::fill(warps_.begin(), warps_.end(), Warp{}); }

void Lockstep::note_while_overtaking(unsigned thread, uintptr_t address, bool changes_memory) {
  Lane& lane = lanes_[thread];
  auto& recent = lane.recent_reads;
  if (!changes_memory) {
    if (std::find(recent.begin(), recent.end(), address) != recent.end()) return;
    recent[lane.reads++ % recent.size()] = address;
  }
  warp_of(thread).idle = 0;
}

Lanes Lockstep::choose(unsigned number, Lanes waiting) {
  Warp& warp = warps_[number];
  if (!(waiting & ~warp.spinning)) warp.spinning = 0;
  const Lanes chosen = furthest_behind(number, waiting & ~warp.spinning);
  if (chosen == waiting) {
    warp.overtaking = warp.idle = 0;
    return chosen;
  }
  const unsigned steps = __builtin_popcount(chosen);
  warp.overtaking += steps, warp.idle += steps;
  const Patience patience = has_seen_spinning_ ? after_spinning : at_first;
  if (warp.idle > patience.idle || warp.overtaking > patience.overtaking) {
    warp = {warp.spinning | chosen, 0, 0};
    has_seen_spinning_ = true;
  }
  return chosen;
}

Lanes Lockstep::furthest_behind(unsigned warp, Lanes among) const {
  const Position* last = nullptr;
  Lanes found = 0;
  for (; among; among &= among - 1) {
    const unsigned lane = runtime::first_lane(among);
    const Position& position = lanes_[warp * warp_size + lane].position;
    if (last && position == *last)
      found |= Lanes{1} << lane;
    else if (!last || position < *last)
      last = &position, found = Lanes{1} << lane;
  }
  return found;
}

}  // namespace unwarp::tools
