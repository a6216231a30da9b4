#include "unwarp/scratchpad/planning.hpp"

#include <algorithm>
#include <cmath>

namespace unwarp::scratchpad {
namespace {

using Count = unsigned long long;

Count pieces(Count whole, Count piece) { return (whole + piece - 1) / piece; }

bool may_join(const Grid& grid, int width) {
  // In a larger grid an index may overflow, and would do so in other places.
  const bool is_small =
      grid.blocks.x < 1u << 23 && Count{grid.blocks.x} * grid.threads.x < 1u << 31;
  return is_small && (width == 0 || (width > 0 && unsigned(width) == grid.threads.x));
}

// The slowest core's cycles. Its copies overlap its arithmetic, and share the memory's bandwidth.
double cycles(const Grid& grid, const Strips& strips, const Machine& machine, unsigned workers) {
  const Count teams = count_teams(grid);
  const double turns = double(pieces(teams, workers)),
               busy = double(std::min<Count>(teams, workers));
  const double bandwidth = std::min(machine.core_bandwidth, machine.bandwidth / busy);
  const auto moving = [&](Traffic traffic) {
    return traffic.copies * machine.copy_cycles + traffic.bytes * grid.team_threads / bandwidth;
  };
  const double copying = grid.team_rows * moving(strips.each_row) + moving(strips.each_team);
  const double computing = strips.cycles * grid.team_rows * grid.team_threads;
  // Nothing overlaps the first team's loads.
  return turns * std::max(copying, computing) + std::min(copying, computing) +
         moving(strips.each_core);
}

}  // namespace

Count count_teams(const Grid& grid) {
  const Count along_x = pieces(Count{grid.joined} * grid.threads.x, grid.team_threads);
  const Count in_block = pieces(grid.threads.y * grid.threads.z, grid.team_rows);
  return along_x * in_block * (grid.blocks.x / grid.joined) * grid.blocks.y * grid.blocks.z;
}

void plan_strips(Grid& grid, const Strips& strips, const Machine& machine, unsigned workers) {
  grid.joined = may_join(grid, strips.joins) ? grid.blocks.x : 1;
  const Count length = Count{grid.joined} * grid.threads.x;
  const unsigned block_rows = grid.threads.y * grid.threads.z;
  double least = INFINITY;
  Grid candidate = grid;
  // Equal pieces leave no short strip at the end of a row. Each turn makes a quarter more of them.
  for (Count count = pieces(length, strips.most_threads);; count += 1 + count / 4) {
    candidate.team_threads = unsigned(pieces(pieces(length, count), strips.lanes) * strips.lanes);
    const unsigned most_rows = std::clamp(strips.capacity / candidate.team_threads, 1u, block_rows);
    for (unsigned rows = most_rows; rows > 0; rows /= 2) {
      candidate.team_rows = rows;
      const double estimate = cycles(candidate, strips, machine, workers);
      if (estimate < least) least = estimate, grid = candidate;
    }
    if (candidate.team_threads == strips.lanes) return;
  }
}

}  // namespace unwarp::scratchpad
