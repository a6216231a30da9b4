// Chooses, at each launch, how to cut the grid into teams. The translator has already pruned the
// shapes by what fits a core's memories. Of the rest, this takes the one that a model finds
// fastest.
#ifndef UNWARP_SCRATCHPAD_PLANNING_HPP
#define UNWARP_SCRATCHPAD_PLANNING_HPP

#include "arguments.h"

namespace unwarp::scratchpad {

// The counts and costs of a device.
struct Machine {
  unsigned clusters, cores;  // The cores are each cluster's.
  unsigned cluster_bytes;    // For tables and slices.
  unsigned table_bytes;      // The most that tables may take of that.
  double copy_cycles;        // To start a copy.
  double core_bandwidth;     // In bytes a cycle.
  double bandwidth;          // Of all cores together.
};

// Copies of tiles, and their bytes for each thread.
struct Traffic {
  double copies = 0, bytes = 0;
};

// What the translator found out about a kernel that has no need of its blocks.
struct Strips {
  unsigned lanes;         // A team's width is a multiple of this,
  unsigned most_threads;  // and at most this.
  unsigned capacity;      // The most threads in all of a team's rows; 0 allows only one row.
  double cycles;          // Of arithmetic, for each thread.
  Traffic each_row;
  Traffic each_team;  // What its rows have in common.
  Traffic each_core;  // The rows of a halo, which are new only to a core's first team.
  int joins;          // The blockDim.x at which blocks may be joined: 0 for any, -1 for none.
};

// Sets the grid's `joined`, `team_threads` and `team_rows`.
void plan_strips(Grid& grid, const Strips& strips, const Machine& machine, unsigned workers);

unsigned long long count_teams(const Grid& grid);

}  // namespace unwarp::scratchpad

#endif
