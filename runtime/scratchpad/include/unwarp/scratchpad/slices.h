/* A slice is a core's part of the memory that scalar code shares with no copy. It holds the core's
   partial results, and then its block's shared memory and what the threads keep between phases. */
#ifndef UNWARP_SCRATCHPAD_SLICES_H
#define UNWARP_SCRATCHPAD_SLICES_H

typedef struct Slice {
  UNWARP_SHARED char* start;
  unsigned used;
  unsigned threads; /* in a block, rounded up so that any array for them keeps the alignment */
} Slice;

UNWARP_DEVICE Slice slice_at(UNWARP_SHARED char* start, const Grid* grid) {
  const Slice slice = {start, 0, pieces(grid->team_threads * grid->team_rows, 64) * 64};
  return slice;
}

UNWARP_DEVICE UNWARP_SHARED char* take(Slice* slice, unsigned bytes) {
  UNWARP_SHARED char* part = slice->start + slice->used;
  slice->used += pieces(bytes, 64) * 64;
  return part;
}

UNWARP_DEVICE UNWARP_SHARED char* take_for_threads(Slice* slice, unsigned bytes) {
  return take(slice, bytes * slice->threads);
}

#endif
