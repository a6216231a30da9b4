/* Deals a grid's teams to the cores, and walks a team's threads a strip at a time. */
#ifndef UNWARP_SCRATCHPAD_TEAMS_H
#define UNWARP_SCRATCHPAD_TEAMS_H

typedef struct Team {
  Dim3 block;
  Dim3 thread; /* the first; in joined blocks, x counts on through them all */
  int count;   /* of threads in each row */
  int first_row, rows;
  unsigned long long left; /* this one, and the core's later ones */
} Team;

/* Neighbouring threads of one row. */
typedef struct Strip {
  Dim3 thread; /* the first */
  int count;
  int rank;      /* the first one's place among the team's threads */
  int rows_left; /* this one included */
} Strip;

UNWARP_DEVICE unsigned pieces(unsigned whole, unsigned piece) {
  return (whole + piece - 1) / piece;
}

UNWARP_DEVICE void measure_team(Team* team, const Grid* grid) {
  const int rows = grid->threads.y * grid->threads.z;
  team->count = min_unsigned(grid->team_threads, grid->joined * grid->threads.x - team->thread.x);
  team->rows = min_int(grid->team_rows, rows - team->first_row);
  team->thread.y = team->first_row % grid->threads.y;
  team->thread.z = team->first_row / grid->threads.y;
}

/* Takes the lowest digit off a number that has mixed bases. */
UNWARP_DEVICE unsigned take_digit(unsigned long long* number, unsigned base) {
  const unsigned digit = *number % base;
  *number /= base;
  return digit;
}

/* A core's teams follow each other down the rows, so that each finds its halo on the chip. */
UNWARP_DEVICE Team first_team(const Grid* grid, int worker, int workers) {
  const unsigned down = pieces(grid->threads.y * grid->threads.z, grid->team_rows);
  const unsigned across = pieces(grid->joined * grid->threads.x, grid->team_threads);
  const unsigned columns = grid->blocks.x / grid->joined;
  const unsigned long long teams = 1ull * down * across * columns * grid->blocks.y * grid->blocks.z;
  const int spare = teams % workers;
  unsigned long long number = teams / workers * worker + min_int(worker, spare);
  Team team;
  team.left = teams / workers + (worker < spare);
  team.first_row = take_digit(&number, down) * grid->team_rows;
  team.block.y = take_digit(&number, grid->blocks.y);
  team.thread.x = take_digit(&number, across) * grid->team_threads;
  team.block.x = take_digit(&number, columns);
  team.block.z = number;
  measure_team(&team, grid);
  return team;
}

/* Adds to a digit of such a number. True if that carries. */
UNWARP_DEVICE bool carries(unsigned* digit, unsigned step, unsigned end) {
  if ((*digit += step) < end) return false;
  *digit = 0;
  return true;
}

UNWARP_DEVICE void next_team(Team* team, const Grid* grid) {
  unsigned row = team->first_row;
  if (carries(&row, grid->team_rows, grid->threads.y * grid->threads.z) &&
      carries(&team->block.y, 1, grid->blocks.y) &&
      carries(&team->thread.x, grid->team_threads, grid->joined * grid->threads.x) &&
      carries(&team->block.x, grid->joined, grid->blocks.x))
    ++team->block.z;
  team->first_row = row;
  --team->left;
  measure_team(team, grid);
}

UNWARP_DEVICE Strip first_strip(const Team* team, int most_threads) {
  const Strip strip = {team->thread, min_int(team->count, most_threads), 0, team->rows};
  return strip;
}

UNWARP_DEVICE void next_strip(Strip* strip, const Team* team, const Grid* grid, int most_threads) {
  int done = strip->thread.x + strip->count - team->thread.x;
  strip->rank += strip->count;
  if (done == team->count) {
    strip->rank += grid->team_threads - done;
    done = 0;
    --strip->rows_left;
    if (carries(&strip->thread.y, 1, grid->threads.y)) ++strip->thread.z;
  }
  strip->thread.x = team->thread.x + done;
  strip->count = min_int(team->count - done, most_threads);
}

#endif
