// Which lanes of a warp meet in a shuffle, vote, match or reduction, and what each one gets.
#ifndef UNWARP_SRC_MEETINGS_HPP
#define UNWARP_SRC_MEETINGS_HPP

#include <cstdint>

#include "limits.hpp"
#include "unwarp/fibers.h"

namespace unwarp::runtime {

using Lanes = uint32_t;

inline unsigned first_lane(Lanes lanes) { return __builtin_ctz(lanes); }

// The functions that end meetings store the results, and return the lanes that may go on.
class Meetings {
 public:
  void arrive(unsigned lane, const unwarp_warp_request& request) {
    requests_[lane] = request;
    waiting_ |= Lanes{1} << lane;
  }

  Lanes waiting() const { return waiting_; }
  unsigned long long result(unsigned lane) const { return results_[lane]; }

  // Ends each meeting at which all named lanes that are still alive have arrived.
  Lanes end_complete(Lanes alive);

  // Ends one meeting with the lanes that it has: the one that the others are likely waiting for.
  Lanes end_earliest(bool only_without_mask);

  // Those among the lanes whose last request was for the same meeting as this lane's.
  Lanes companions(unsigned lane, Lanes among) const;

  // The lanes in the mask of this group's meeting, if it has one.
  Lanes named(Lanes group) const {
    const unwarp_warp_request& request = requests_[first_lane(group)];
    return request.has_mask ? request.mask : 0;
  }

 private:
  Lanes end(Lanes group);
  unsigned long long common_result(Lanes group) const;
  Lanes holding(Lanes group, unsigned long long value) const;

  Lanes waiting_ = 0;
  unwarp_warp_request requests_[warp_size];
  unsigned long long results_[warp_size];
};

}  // namespace unwarp::runtime

#endif
