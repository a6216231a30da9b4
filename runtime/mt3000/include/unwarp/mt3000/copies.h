/* DMA, in the terms of the library that all scratchpad devices share. */
#ifndef UNWARP_MT3000_COPIES_H
#define UNWARP_MT3000_COPIES_H

#define UNWARP_CHANNELS 16 /* of the core's twenty, which leaves some for blocking copies */

UNWARP_DEVICE void copy_in(const void* source, void* target, int bytes) {
  scalar_load(source, target, bytes);
}

UNWARP_DEVICE void copy_out(const void* source, void* target, int bytes) {
  scalar_store(source, target, bytes);
}

/* Copies are numbered from one, and waited for in that order. */
typedef unsigned Ticket;
typedef struct Engine {
  Ticket started, finished;
  int channels[UNWARP_CHANNELS];
} Engine;

UNWARP_DEVICE void wait_for(Engine* engine, Ticket ticket) {
  while (engine->finished < ticket)
    dma_wait(engine->channels[engine->finished++ % UNWARP_CHANNELS]);
}

UNWARP_DEVICE void finish_copies(Engine* engine) { wait_for(engine, engine->started); }

UNWARP_DEVICE int* next_channel(Engine* engine) {
  if (engine->started >= UNWARP_CHANNELS) wait_for(engine, engine->started - UNWARP_CHANNELS + 1);
  return &engine->channels[engine->started++ % UNWARP_CHANNELS];
}

/* Vector memory moves in 8-byte words. So a tile of floats lies in it as it does in DDR: perhaps
   starting in the middle of a word. Allocations hold whole words. */
UNWARP_DEVICE int vector_skew(const void* address) { return (unsigned long)address % 8; }

/* The bytes of vector memory from the address to the end of its word. */
UNWARP_DEVICE unsigned long first_word(const void* memory) {
  const int skew = vector_skew(memory);
  mov_to_svr_v16df(vec_ld(0, (Doubles*)((const char*)memory - skew)));
  return (unsigned long)mov_from_svr0() >> 8 * skew;
}

UNWARP_DEVICE Ticket start_copy_in(Engine* engine, const char* source, char* target, int bytes,
                                   bool for_vectors) {
  int* channel = next_channel(engine);
  const int skew = vector_skew(source);
  *channel = for_vectors ? vector_load_async(source - skew, target - skew, (skew + bytes + 7) & -8)
                         : scalar_load_async(source, target, bytes);
  return engine->started;
}

/* A 2-D copy of rows that lie `stride` apart, and arrive packed. For vectors, they are whole words.
 */
UNWARP_DEVICE Ticket start_rows_in(Engine* engine, char* source, char* target, int rows,
                                   int row_bytes, long stride, bool for_vectors) {
  if (rows == 1) return start_copy_in(engine, source, target, row_bytes, for_vectors);
  int* channel = next_channel(engine);
  *channel =
      dma_p2p(source, rows, row_bytes, stride - row_bytes, target, rows, row_bytes, 0, false, 0);
  return engine->started;
}

/* Stores one float of vector memory, whose word a neighbouring core may have a part in. */
UNWARP_DEVICE_CALL void store_half_word(const char* source, char* target) {
  const unsigned half = first_word(source);
  copy_out(&half, target, sizeof half);
}

UNWARP_DEVICE Ticket start_copy_out(Engine* engine, const char* source, char* target, int bytes,
                                    bool for_vectors) {
  if (for_vectors && vector_skew(target))
    store_half_word(source, target), source += 4, target += 4, bytes -= 4;
  if (for_vectors && bytes % 8) bytes -= 4, store_half_word(source + bytes, target + bytes);
  if (bytes == 0) return 0;
  int* channel = next_channel(engine);
  *channel = for_vectors ? vector_store_async(source, target, bytes)
                         : scalar_store_async(source, target, bytes);
  return engine->started;
}

#endif
