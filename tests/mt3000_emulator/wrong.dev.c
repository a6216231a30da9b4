// A kernel for each rule. A comment marks the line that must be blamed, and how.
#include <compiler/m3000.h>
#include <string.h>

#include "cases.h"
#include "hthread_device.h"

__gsm__ double common[16];
__gsm__ double* published;

KERNEL(arrays_fill_sm) {
  void* block = scalar_malloc(32 << 10);
  double tile[4096];
  UNWARP_WATCH(tile);  // error[sm-exceeded]
  scalar_free(block);
}

KERNEL(sm_runs_out) { scalar_malloc(61 << 10); }         // warning[allocation-failed]
KERNEL(am_runs_out) { vector_malloc((768 << 10) + 1); }  // warning[allocation-failed]

KERNEL(too_many_sm_blocks) {
  for (int i = 0; i < 32; ++i) scalar_malloc(8);
  scalar_malloc(8);  // warning[allocation-failed]
}

KERNEL(too_many_am_blocks) {
  for (int i = 0; i < 64; ++i) vector_malloc(8);
  vector_malloc(8);  // warning[allocation-failed]
}

KERNEL(frees_twice) {
  void* block = vector_malloc(128);
  vector_free(block);
  vector_free(block);  // error[bad-free]
}

KERNEL(frees_with_the_other_call) { scalar_free(vector_malloc(128)); }  // error[bad-free]
KERNEL(frees_ddr) { hbm_free(in); }                                     // error[bad-free]
KERNEL(leaks) { scalar_malloc(64); }                                    // warning[leaked-block]
KERNEL(no_such_barrier) { group_barrier(16); }                          // error[bad-id]
KERNEL(no_such_lock) { rwlock_wrlock(64); }                             // error[bad-id]
KERNEL(no_such_channel) { dma_wait(20); }                               // error[bad-id]
KERNEL(aborts) { dsp_abort(7); }                                        // error[kernel-aborted]
KERNEL(reads_past_the_end) { out[0] = in[n]; }                          // error[out-of-bounds]
KERNEL(reads_before_the_start) { out[0] = in[-1]; }                     // error[out-of-bounds]
KERNEL(fills_past_the_end) { memset(out + 1, 0, n * 8); }               // error[out-of-bounds]
KERNEL(follows_null) { out[0] = *(double*)(long)in[0]; }                // error[invalid-address]
KERNEL(vector_in_ddr) { vec_ld(0, (lvector double*)in); }  // error[vector-access-outside-am]

KERNEL(overruns_a_block) {
  double *first = scalar_malloc(64), *second = scalar_malloc(64);
  second[0] = 1;
  first[8] = 2;  // error[out-of-bounds]
}

KERNEL(uses_a_freed_block) {
  double* block = scalar_malloc(64);
  scalar_free(block);
  block[0] = 1;  // error[out-of-bounds]
}

KERNEL(vector_store_overruns) {
  lvector double* tile = vector_malloc(256);
  vec_st(vec_svbcast(1.0), 17, tile);  // error[out-of-bounds]
}

KERNEL(scalar_in_am) {
  double* tile = vector_malloc(128);
  tile[0] = 1;  // error[scalar-access-to-am]
}

KERNEL(vector_in_an_array) {
  double tile[16];
  UNWARP_WATCH(tile);
  vec_st(vec_svbcast(1.0), 0, (lvector double*)tile);  // error[vector-access-outside-am]
}

KERNEL(vector_at_half_a_word) {
  float* tile = vector_malloc(256);
  vec_ld(0, (lvector float*)(tile + 1));  // error[misaligned-vector]
}

KERNEL(reads_a_neighbours_sm) {
  if (get_thread_id() == 0) published = scalar_malloc(8);
  group_barrier(0);
  if (get_thread_id() == 1) out[0] = *published;  // error[foreign-memory]
  group_barrier(0);
}

KERNEL(reads_a_new_block) {
  double* block = scalar_malloc(8);
  out[get_thread_id()] = *block;  // warning[uninitialised-read]
}

KERNEL(copies_sm_to_am) {
  vector_load(scalar_malloc(64), vector_malloc(64), 64);  // error[sm-am-transfer]
}

KERNEL(vector_copy_to_sm) { vector_load(in, scalar_malloc(64), 64); }  // warning[wrong-buffer]
KERNEL(copies_half_a_word) {
  vector_load(in, vector_malloc(64), 12);  // warning[misaligned-transfer]
}

KERNEL(copy_overruns_its_block) { vector_load(in, vector_malloc(64), 72); }  // error[out-of-bounds]
KERNEL(never_waits) { vector_load_async(in, vector_malloc(64), 64); }  // warning[unwaited-transfer]

KERNEL(copy_overruns_its_array) {
  double tile[8];
  UNWARP_WATCH(tile);
  scalar_load(in, tile, 72);  // error[out-of-bounds]
}

KERNEL(takes_the_step_for_a_pitch) {
  void* tile = vector_malloc(64 * 64);
  dma_p2p(in, 64, 64, 512, tile, 64, 64, 0, false, 0);  // error[out-of-bounds]
}

KERNEL(sides_differ) {
  dma_p2p(in, 2, 64, 0, vector_malloc(256), 3, 64, 0, false, 0);  // error[unequal-transfer]
}

KERNEL(gathers_past_the_end) {
  const uint32_t offsets[2] = {0, n * 8};
  dma_sg(in, offsets, 1, 16, 0, vector_malloc(16), 1, 16, 0);  // error[out-of-bounds]
}

KERNEL(reads_before_the_wait) {
  lvector double* tile = vector_malloc(256);
  const int first = vector_load_async(in, tile, 128);
  vector_load_async(in, tile + 1, 128);
  dma_wait(first);
  vec_ld(16, tile);  // error[transfer-in-flight]
}

KERNEL(changes_a_source) {
  double tile[8] = {0};
  const int channel = scalar_store_async(tile, out, sizeof tile);
  tile[3] = 1;  // error[transfer-in-flight]
  dma_wait(channel);
}

KERNEL(loads_what_is_being_stored) {
  void *tile = vector_malloc(128), *other = vector_malloc(128);
  dma_p2p(tile, 2, 64, 0, out, 2, 64, 64, false, 0);
  vector_load(out + 8, other, 64);
  vector_load(out + 16, other, 64);  // error[transfer-in-flight]
}

KERNEL(frees_a_target) {
  void* tile = vector_malloc(128);
  vector_load_async(in, tile, 128);
  vector_free(tile);  // error[transfer-in-flight]
}

KERNEL(reuses_a_channel) {
  char* tile = vector_malloc(128);
  dma_p2p_opt(in, 1, 64, 0, tile, 1, 64, 0, false, 0, 5);
  dma_p2p_opt(in, 1, 64, 0, tile + 64, 1, 64, 0, false, 0, 5);  // warning[busy-channel]
}

KERNEL(uses_every_channel) {
  double* tile = vector_malloc(256);
  for (int i = 0; i < 20; ++i) vector_load_async(in, tile + i, 8);
  vector_load_async(in, tile + 20, 8);  // error[no-free-channel]
}

KERNEL(one_skips_the_barrier) {
  if (get_thread_id() != 2) group_barrier(0);  // error[deadlock]
}

KERNEL(locks_cross) {
  const int own = get_thread_id();
  rwlock_wrlock(own);
  group_barrier(0);
  rwlock_wrlock(own ^ 1);  // error[deadlock]
}

KERNEL(unlocks_a_free_lock) { rwlock_unlock(3); }  // error[bad-unlock]
KERNEL(all_add_in_ddr) { out[0] += 1; }            // warning[data-race]

KERNEL(reads_gsm_too_early) {
  if (get_thread_id() == 0) common[1] = 1;
  out[get_thread_id()] = common[1];  // warning[data-race]
}

KERNEL(meets_before_the_wait) {
  const int is_writer = get_thread_id() == 0;
  const int channel = is_writer ? dma_p2p(in, 1, 64, 0, common, 1, 64, 0, false, 0) : 0;
  group_barrier(0);
  if (get_thread_id() == THREADS - 1) out[0] = common[1];
  if (is_writer) dma_wait(channel);  // warning[data-race]
}

KERNEL(tiles_overlap) {
  double tile[2] = {get_thread_id() + 1, get_thread_id() + 1};
  scalar_store(tile, out + get_thread_id(), sizeof tile);  // warning[data-race]
}

KERNEL(writes_an_input) { in[get_thread_id()] = 0; }  // warning[mode-misuse]

KERNEL(tries_a_lock) {
  if (!rwlock_try_wrlock(0)) rwlock_unlock(0);  // warning[guessed-meaning]
}

KERNEL(fetches_a_pointer) {
  out[get_thread_id()] = **(double**)(out + n - 1);  // warning[pointer-from-memory]
}

// The host's cases launch these.

__global__ void has_a_pointer_first(double* in, int n) {}

KERNEL(does_nothing) {}
KERNEL(underflows) { out[get_thread_id()] = in[1] * 1e-300 * 1e-20; }
KERNEL(keeps_a_lock) { rwlock_rdlock(0); }

KERNEL(overflows_the_stack) {
  double tile[9000];
  scalar_load(in, tile, 64);
}
