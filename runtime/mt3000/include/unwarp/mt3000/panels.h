/* A panel brings in a read-only tile that is much shorter than its room: a row of a block's tile,
   say, or of a matrix that a loop walks down. One 2-D copy fetches many turns' rows.

   The rows come in runs, each `stride` apart, and each run starts `leap` after the last. The panel
   learns both from the rows that are asked for, and fetches the next batch while this one is in
   use. A wrong guess only costs time. Spans count bytes from a row's origin, as in streams.h. */
#ifndef UNWARP_MT3000_PANELS_H
#define UNWARP_MT3000_PANELS_H

typedef struct Batch {
  char* room;
  char* origin; /* of the first row */
  long stride;
  int rows, pitch;
  Span held;
  Ticket ticket;
} Batch;

typedef struct Panel {
  Engine* engine;
  Batch now, next;
  int row;        /* of `now`, the last that was asked for */
  int room_bytes; /* after a batch's first origin */
  bool for_vectors;
  char *begin, *end; /* of the allocation */
  char *latest, *run_start;
  long stride, leap;
  int run, last_run; /* how many rows each has had */
} Panel;

UNWARP_DEVICE Panel panel_of(Engine* engine, void* rooms, int room_bytes, int front_bytes,
                             bool for_vectors, char* pointer, Extent extent) {
  Panel panel = {0};
  panel.engine = engine, panel.for_vectors = for_vectors;
  panel.now.room = (char*)rooms + front_bytes, panel.next.room = panel.now.room + room_bytes;
  /* A row's last vector may overhang it. */
  panel.room_bytes = room_bytes - front_bytes - for_vectors * (UNWARP_VECTOR_BYTES + 8);
  panel.begin = pointer - extent.before, panel.end = pointer + extent.after;
  return panel;
}

UNWARP_DEVICE bool holds_row(const Batch* batch, int row, const char* origin, Span bytes) {
  return row < batch->rows && origin == batch->origin + row * batch->stride &&
         batch->held.first <= bytes.first && bytes.end <= batch->held.end;
}

UNWARP_DEVICE_CALL void note_turn(Panel* panel, char* origin) {
  if (panel->run == 1 && origin - panel->run_start != panel->leap) {
    panel->stride = origin - panel->latest, panel->run = 2;
    return;
  }
  if (panel->run) panel->last_run = panel->run, panel->leap = origin - panel->run_start;
  panel->run_start = origin, panel->run = 1;
}

/* Starts to fetch the row that follows `before` others in its run, and as many more as are likely
   to be wanted. In a run of unknown length, that doubles the rows so far. */
UNWARP_DEVICE void start_batch(Panel* panel, Batch* batch, char* origin, Span bytes, int before) {
  const int skew = panel->for_vectors ? vector_skew(origin + bytes.first) : 0;
  const int pitch = panel->for_vectors ? (skew + length(bytes) + 7) & -8 : length(bytes);
  const long stride = panel->stride;
  long rows = 1;
  if (stride >= pitch && stride < 1L << 30 && !(panel->for_vectors && stride % 8)) {
    rows = before < panel->last_run ? panel->last_run - before : before;
    rows = min_long(rows, (panel->room_bytes - bytes.end) / pitch + 1);
    rows = max_long(min_long(rows, (panel->end - origin - bytes.end) / stride + 1), 1);
  }
  batch->origin = origin, batch->stride = stride, batch->held = bytes;
  batch->rows = rows, batch->pitch = pitch;
  char* tile = batch->room + (panel->for_vectors ? vector_skew(origin) : 0);
  batch->ticket = start_rows_in(panel->engine, origin + bytes.first - skew,
                                tile + bytes.first - skew, rows, pitch, stride, panel->for_vectors);
}

UNWARP_DEVICE_CALL void change_batch(Panel* panel, char* origin, Span bytes) {
  const Batch used = panel->now;
  panel->now = panel->next, panel->next = used, panel->next.rows = panel->row = 0;
  if (!holds_row(&panel->now, 0, origin, bytes)) {
    wait_for(panel->engine, panel->now.ticket);
    start_batch(panel, &panel->now, origin, bytes, panel->run - 1);
  }
  const int before = panel->run - 1 + panel->now.rows;
  const bool ends_run = before == panel->last_run;
  char* ahead =
      ends_run ? panel->run_start + panel->leap : origin + panel->now.rows * panel->stride;
  if (ahead != origin && ahead + bytes.first >= panel->begin && ahead + bytes.end <= panel->end)
    start_batch(panel, &panel->next, ahead, bytes, ends_run ? 0 : before);
  wait_for(panel->engine, panel->now.ticket);
}

/* Some thread must be about to read the first and the last of the bytes. */
UNWARP_DEVICE char* fetch_row_bytes(Panel* panel, char* origin, Span bytes) {
  if (is_empty(bytes)) return panel->now.room;
  if (origin != panel->latest) {
    if (origin == panel->latest + panel->stride)
      ++panel->run;
    else
      note_turn(panel, origin);
    panel->latest = origin, ++panel->row;
  }
  if (!holds_row(&panel->now, panel->row, origin, bytes)) change_batch(panel, origin, bytes);
  const int skew = panel->for_vectors ? vector_skew(origin) : 0;
  return panel->now.room + skew + panel->row * panel->now.pitch;
}

#endif
