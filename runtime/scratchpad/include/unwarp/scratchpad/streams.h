/* A stream brings one buffer's tiles through a few lines of a core's memory. While the core works
   on one turn's tiles, the next turn's are on their way in and the last turn's on their way out. A
   tile that is still there, as the rows of a stencil are, is not fetched again.

   No other access of the kernel may change the buffer. Spans here count bytes from a tile's origin,
   which is the address for the strip's first thread. */
#ifndef UNWARP_SCRATCHPAD_STREAMS_H
#define UNWARP_SCRATCHPAD_STREAMS_H

typedef struct Line {
  UNWARP_GLOBAL char* origin;
  Span held;     /* what it can serve */
  Span moving;   /* what its last copy covered */
  unsigned turn; /* the last in which it was used */
  Ticket ticket; /* of that copy */
} Line;

typedef struct Stream {
  Engine* engine;
  Line* lines;
  char* tiles; /* the first line's origin */
  int line_count, line_bytes;
  int halo; /* how much more to fetch on each side, for a neighbouring row's later use */
  bool for_vectors;
  UNWARP_GLOBAL char *begin, *end; /* of the allocation */
  unsigned turn;
  UNWARP_GLOBAL char *latest, *previous; /* the first origin of this turn, and of the last */
  long long stride, last_move;
} Stream;

UNWARP_DEVICE Stream stream_of(Engine* engine, Line* lines, int line_count, void* tiles,
                               int line_bytes, int front_bytes, bool for_vectors,
                               UNWARP_GLOBAL char* pointer, Extent extent) {
  const Line unused = {0, {0, 0}, {0, 0}, 0, 0};
  for (int line = 0; line < line_count; ++line) lines[line] = unused;
  Stream stream = {0};
  stream.engine = engine, stream.lines = lines, stream.tiles = (char*)tiles + front_bytes;
  stream.line_count = line_count, stream.line_bytes = line_bytes, stream.for_vectors = for_vectors;
  stream.begin = pointer - extent.before, stream.end = pointer + extent.after, stream.turn = 1;
  return stream;
}

UNWARP_DEVICE void keep_halo(Stream* stream, int bytes) { stream->halo = bytes; }

UNWARP_DEVICE char* tile_in(const Stream* stream, const Line* line) {
  char* tile = stream->tiles + (line - stream->lines) * stream->line_bytes;
  return stream->for_vectors ? tile + vector_skew(line->origin) : tile;
}

UNWARP_DEVICE Span within_allocation(const Stream* stream, UNWARP_GLOBAL char* origin, Span bytes) {
  const long long first = max_long(bytes.first, stream->begin - origin);
  const long long end = min_long(bytes.end, stream->end - origin);
  return first < end ? span_of(first, end) : span_of(0, 0);
}

UNWARP_DEVICE bool meets(UNWARP_GLOBAL char* origin, Span bytes, const Line* line, Span theirs) {
  return !is_empty(theirs) && origin + bytes.first < line->origin + theirs.end &&
         line->origin + theirs.first < origin + bytes.end;
}

UNWARP_DEVICE Line* line_holding(Stream* stream, UNWARP_GLOBAL char* origin, Span bytes) {
  for (Line* line = stream->lines; line < stream->lines + stream->line_count; ++line)
    if (line->origin == origin && line->held.first <= bytes.first && bytes.end <= line->held.end)
      return line;
  return 0;
}

/* The one that has gone unused for longest. Null if this turn has used them all. */
UNWARP_DEVICE Line* spare_line(Stream* stream) {
  Line* oldest = stream->lines;
  for (Line* line = oldest + 1; line < stream->lines + stream->line_count; ++line)
    if (line->turn < oldest->turn) oldest = line;
  return oldest->turn < stream->turn ? oldest : 0;
}

UNWARP_DEVICE void take_line(Stream* stream, Line* line, UNWARP_GLOBAL char* origin) {
  wait_for(stream->engine, line->ticket);
  line->origin = origin, line->held = line->moving = span_of(0, 0), line->turn = stream->turn;
}

/* Waits for the tiles that are on their way out to the same bytes. */
UNWARP_DEVICE void wait_for_stores(Stream* stream, UNWARP_GLOBAL char* origin, Span bytes) {
  for (Line* line = stream->lines; line < stream->lines + stream->line_count; ++line)
    if (is_empty(line->held) && meets(origin, bytes, line, line->moving))
      wait_for(stream->engine, line->ticket);
}

UNWARP_DEVICE void start_filling(Stream* stream, Line* line, UNWARP_GLOBAL char* origin,
                                 Span bytes) {
  take_line(stream, line, origin);
  wait_for_stores(stream, origin, bytes);
  line->held = line->moving = bytes;
  line->ticket =
      start_copy_in(stream->engine, origin + bytes.first, tile_in(stream, line) + bytes.first,
                    length(bytes), stream->for_vectors);
}

/* A tile for threads to store into, which starts out unset. */
UNWARP_DEVICE char* claim_bytes(Stream* stream, UNWARP_GLOBAL char* origin) {
  Line* line = spare_line(stream);
  take_line(stream, line, origin);
  return tile_in(stream, line);
}

/* Some thread must be about to read the first and the last of the bytes. */
UNWARP_DEVICE char* fetch_bytes(Stream* stream, UNWARP_GLOBAL char* origin, Span bytes) {
  if (is_empty(bytes)) return claim_bytes(stream, origin);
  if (!stream->latest) stream->latest = origin;
  Line* line = line_holding(stream, origin, bytes);
  if (!line) {
    const Span halo = span_of(bytes.first - stream->halo, bytes.end + stream->halo);
    line = spare_line(stream);
    start_filling(stream, line, origin, hull(bytes, within_allocation(stream, origin, halo)));
  }
  wait_for(stream->engine, line->ticket);
  line->turn = stream->turn;
  return tile_in(stream, line);
}

/* Starts a tile on its way out, once the threads have stored into it. */
UNWARP_DEVICE void send_bytes(Stream* stream, const void* tile, Span bytes) {
  if (is_empty(bytes)) return;
  Line* own = stream->lines + ((const char*)tile - stream->tiles) / stream->line_bytes;
  wait_for_stores(stream, own->origin, bytes);
  for (Line* line = stream->lines; line < stream->lines + stream->line_count; ++line)
    if (meets(own->origin, bytes, line, line->held)) line->held = span_of(0, 0);
  own->held = span_of(0, 0), own->moving = bytes;
  own->ticket = start_copy_out(stream->engine, (const char*)tile + bytes.first,
                               own->origin + bytes.first, length(bytes), stream->for_vectors);
}

/* Guesses that the next turn's tiles lie as far on as this turn's did, and starts to fetch them. */
UNWARP_DEVICE void look_ahead(Stream* stream, bool has_next_turn) {
  if (!stream->latest || stream->latest == stream->previous) return;
  if (stream->previous) {
    /* One odd move, as at the end of a row, does not change the guess. */
    const long long move = stream->latest - stream->previous;
    if (!stream->stride || move == stream->last_move) stream->stride = move;
    stream->last_move = move;
  }
  stream->previous = stream->latest;
  if (!has_next_turn || !stream->stride) return;
  unsigned in_use = 0;
  for (int line = 0; line < stream->line_count; ++line)
    in_use |= (unsigned)(stream->lines[line].turn == stream->turn) << line;
  for (const Line* line = stream->lines; in_use; ++line, in_use >>= 1) {
    if (!(in_use & 1)) continue;
    UNWARP_GLOBAL char* origin = line->origin + stream->stride;
    const Span bytes = within_allocation(stream, origin, line->held);
    if (is_empty(bytes) || line_holding(stream, origin, bytes)) continue;
    Line* spare = spare_line(stream);
    if (!spare) return;
    start_filling(stream, spare, origin, bytes);
  }
}

UNWARP_DEVICE void end_turn(Stream* stream) { ++stream->turn, stream->latest = 0; }

#endif
