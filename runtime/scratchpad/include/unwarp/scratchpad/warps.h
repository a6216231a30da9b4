/* Warp operations. All the block's threads that take part in one first offer their values, and then
   each works out its result. Values travel as their bits, and integers are extended by their sign.
 */
#ifndef UNWARP_SCRATCHPAD_WARPS_H
#define UNWARP_SCRATCHPAD_WARPS_H

typedef unsigned long long Word;

typedef struct Exchange {
  UNWARP_SHARED Word* values; /* one for each thread */
  unsigned present[32];       /* for each warp, the lanes that have offered */
  bool is_read;               /* so the next offer begins another operation */
} Exchange;

UNWARP_DEVICE Exchange exchange_of(UNWARP_SHARED void* values) {
  const Exchange exchange = {(UNWARP_SHARED Word*)values, {0}, false};
  return exchange;
}

UNWARP_DEVICE void offer(Exchange* exchange, int rank, Word value) {
  for (int warp = 0; exchange->is_read && warp < 32; ++warp) exchange->present[warp] = 0;
  exchange->is_read = false;
  exchange->present[rank / 32] |= 1u << rank % 32;
  exchange->values[rank] = value;
}

UNWARP_DEVICE unsigned active_lanes(Exchange* exchange, int rank, unsigned members) {
  exchange->is_read = true;
  return exchange->present[rank / 32] & members;
}

UNWARP_DEVICE Word value_of_lane(Exchange* exchange, int rank, unsigned lane) {
  return active_lanes(exchange, rank, 1u << lane) ? exchange->values[rank - rank % 32 + lane] : 0;
}

/* A lane whose source would lie outside its segment of `width` lanes reads itself. */
#define UNWARP_SHUFFLE(name, source)                                                         \
  UNWARP_DEVICE Word name(Exchange* exchange, int rank, unsigned selector, unsigned width) { \
    const unsigned lane = rank % 32, segment = (32 - width) % 32, by = selector % 32;        \
    const unsigned first = lane & segment, last = first | ~segment % 32;                     \
    return (void)last, value_of_lane(exchange, rank, source);                                \
  }
UNWARP_SHUFFLE(shuffle, first | (by & ~segment))
UNWARP_SHUFFLE(shuffle_up, lane >= first + by ? lane - by : lane)
UNWARP_SHUFFLE(shuffle_down, lane + by <= last ? lane + by : lane)
UNWARP_SHUFFLE(shuffle_xor, (lane ^ by) <= last ? lane ^ by : lane)
#undef UNWARP_SHUFFLE

UNWARP_DEVICE unsigned lanes_holding(Exchange* exchange, int rank, unsigned members, Word value) {
  const unsigned lanes = active_lanes(exchange, rank, members);
  unsigned holders = 0;
  for (int lane = 0; lane < 32; ++lane)
    if ((lanes >> lane & 1) && exchange->values[rank - rank % 32 + lane] == value)
      holders |= 1u << lane;
  return holders;
}

UNWARP_DEVICE unsigned ballot(Exchange* exchange, int rank, unsigned members) {
  return lanes_holding(exchange, rank, members, 1);
}

UNWARP_DEVICE bool vote_any(Exchange* exchange, int rank, unsigned members) {
  return ballot(exchange, rank, members) != 0;
}

UNWARP_DEVICE bool vote_all(Exchange* exchange, int rank, unsigned members) {
  return lanes_holding(exchange, rank, members, 0) == 0;
}

UNWARP_DEVICE unsigned match_any(Exchange* exchange, int rank, unsigned members) {
  return lanes_holding(exchange, rank, members, exchange->values[rank]);
}

UNWARP_DEVICE bool vote_uniform(Exchange* exchange, int rank, unsigned members) {
  return match_any(exchange, rank, members) == active_lanes(exchange, rank, members);
}

UNWARP_DEVICE unsigned match_all(Exchange* exchange, int rank, unsigned members) {
  return vote_uniform(exchange, rank, members) ? active_lanes(exchange, rank, members) : 0;
}

#define UNWARP_REDUCTION(name, combined)                                                \
  UNWARP_DEVICE Word name(Exchange* exchange, int rank, unsigned members) {             \
    const unsigned others = active_lanes(exchange, rank, members) & ~(1u << rank % 32); \
    Word total = exchange->values[rank];                                                \
    for (int lane = 0; lane < 32; ++lane) {                                             \
      if (!(others >> lane & 1)) continue;                                              \
      const Word value = exchange->values[rank - rank % 32 + lane];                     \
      total = combined;                                                                 \
    }                                                                                   \
    return total;                                                                       \
  }
UNWARP_REDUCTION(reduce_add, total + value)
UNWARP_REDUCTION(reduce_min, min_long(total, value))
UNWARP_REDUCTION(reduce_max, max_long(total, value))
UNWARP_REDUCTION(reduce_and, total& value)
UNWARP_REDUCTION(reduce_or, total | value)
UNWARP_REDUCTION(reduce_xor, total ^ value)
#undef UNWARP_REDUCTION

#endif
