#include "meetings.hpp"

#include <algorithm>
#include <utility>

namespace unwarp::runtime {
namespace {

using Word = unsigned long long;

template <class Visit>
void for_each_lane(Lanes lanes, Visit visit) {
  for (; lanes; lanes &= lanes - 1) visit(first_lane(lanes));
}

bool is_shuffle(unwarp_warp_operation operation) {
  return operation >= unwarp_warp_shuffle && operation <= unwarp_warp_shuffle_xor;
}

// A lane whose source would lie outside its segment of `width` lanes reads itself.
unsigned source_lane(unsigned lane, const unwarp_warp_request& request) {
  const unsigned segment_bits = (warp_size - request.width) % warp_size;
  const unsigned first = lane & segment_bits, last = first | (~segment_bits % warp_size);
  const unsigned selector = request.selector % warp_size;
  switch (request.operation) {
    case unwarp_warp_shuffle_up: return lane >= first + selector ? lane - selector : lane;
    case unwarp_warp_shuffle_down: return lane + selector <= last ? lane + selector : lane;
    case unwarp_warp_shuffle_xor: return (lane ^ selector) <= last ? lane ^ selector : lane;
    default: return first | (selector & ~segment_bits);
  }
}

Word combine(unwarp_warp_operation operation, Word left, Word right) {
  switch (operation) {
    case unwarp_warp_min: return std::min<long long>(left, right);
    case unwarp_warp_max: return std::max<long long>(left, right);
    case unwarp_warp_and: return left & right;
    case unwarp_warp_or: return left | right;
    case unwarp_warp_xor: return left ^ right;
    default: return left + right;
  }
}

}  // namespace

Lanes Meetings::end_complete(Lanes alive) {
  Lanes released = 0;
  for (Lanes unseen = waiting_; unseen;) {
    const unsigned lane = first_lane(unseen);
    const Lanes group = companions(lane, waiting_);
    if ((requests_[lane].mask & alive & ~group) == 0) released |= end(group);
    unseen &= ~group;
  }
  return released;
}

Lanes Meetings::end_earliest(bool only_without_mask) {
  // Lanes inside a branch are usually on an earlier line than those that wait after it.
  const auto order = [this](unsigned lane) {
    return std::pair(requests_[lane].has_mask, requests_[lane].line);
  };
  unsigned earliest = first_lane(waiting_);
  for_each_lane(waiting_, [&](unsigned lane) {
    if (order(lane) < order(earliest)) earliest = lane;
  });
  if (only_without_mask && requests_[earliest].has_mask) return 0;
  return end(companions(earliest, waiting_));
}

// With a mask, lanes meet wherever in the program they are, as they do on Volta and later.
Lanes Meetings::companions(unsigned lane, Lanes among) const {
  const unwarp_warp_request& own = requests_[lane];
  Lanes group = 0;
  for_each_lane(among, [&](unsigned other_lane) {
    const unwarp_warp_request& other = requests_[other_lane];
    if (other.operation == own.operation && other.has_mask == own.has_mask &&
        (own.has_mask ? other.mask == own.mask : other.line == own.line))
      group |= Lanes{1} << other_lane;
  });
  return group;
}

Lanes Meetings::end(Lanes group) {
  const unwarp_warp_operation operation = requests_[first_lane(group)].operation;
  if (is_shuffle(operation)) {
    for_each_lane(group, [&](unsigned lane) {
      const unsigned source = source_lane(lane, requests_[lane]);
      results_[lane] = (group >> source & 1) ? requests_[source].value : 0;
    });
  } else if (operation == unwarp_warp_match_any) {
    for_each_lane(group,
                  [&](unsigned lane) { results_[lane] = holding(group, requests_[lane].value); });
  } else {
    const Word result = common_result(group);
    for_each_lane(group, [&](unsigned lane) { results_[lane] = result; });
  }
  waiting_ &= ~group;
  return group;
}

Word Meetings::common_result(Lanes group) const {
  const unwarp_warp_request& first = requests_[first_lane(group)];
  switch (first.operation) {
    case unwarp_warp_sync:
    case unwarp_warp_active_mask: return group;
    case unwarp_warp_ballot: return holding(group, 1);
    case unwarp_warp_all: return holding(group, 1) == group;
    case unwarp_warp_any: return holding(group, 1) != 0;
    case unwarp_warp_uniform: return holding(group, first.value) == group;
    case unwarp_warp_match_all: return holding(group, first.value) == group ? group : 0;
    default: break;
  }
  Word total = first.value;
  for_each_lane(group & (group - 1), [&](unsigned lane) {
    total = combine(first.operation, total, requests_[lane].value);
  });
  return total;
}

Lanes Meetings::holding(Lanes group, Word value) const {
  Lanes holders = 0;
  for_each_lane(group, [&](unsigned lane) {
    if (requests_[lane].value == value) holders |= Lanes{1} << lane;
  });
  return holders;
}

}  // namespace unwarp::runtime
