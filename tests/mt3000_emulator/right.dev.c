// Kernels that break no rule. Each checks its own results, and aborts with the line that is wrong.
#include <compiler/m3000.h>
#include <math.h>

#include "cases.h"
#include "hthread_device.h"
#include "vector_math.h"

#define EXPECT(condition) ((condition) ? (void)0 : dsp_abort(__LINE__))

typedef const float real;
typedef double pair[2];

__gsm__ double panel[64];
__gsm__ long total;
volatile int flag;

// The host defines these two as well.
int side = 2;
int which_side(void) { return side; }

static double word_of(lvector double vector, int word) {
  double words[16];
  lvector double* tile = vector_malloc(128);
  vec_st(vector, 0, tile);
  double* own = panel + 16 * get_thread_id();
  vector_store(tile, own, 128);
  scalar_load(own, words, 128);
  vector_free(tile);
  return words[word];
}

static float element_of(lvector float vector, int element) {
  const union {
    double word;
    float halves[2];
  } both = {word_of((lvector double)vector, element / 2)};
  return both.halves[element % 2];
}

__global__ void takes_every_type(real a, double b, int c, unsigned long d, pair row,
                                 double rest[][2]) {
  EXPECT(a == 1.5f && b == -2.25 && c == -3 && d == 1ul << 40);
  EXPECT(row[1] == 1 && rest[1][0] == 4 && which_side() == 2);
}

KERNEL(computes_in_vectors) {
  lvector double* tile = vector_malloc(256);
  vector_load(in, tile, 256);
  const lvector double x = vec_ld(1, tile), two = vec_svbcast(2.0);
  EXPECT(word_of(x, 15) == 16 && word_of(tile[1] - x + two, 3) == 17);
  EXPECT(word_of(vec_mula(x, x, two), 2) == 11 && word_of(vec_mulb(x, x, two), 2) == 7);
  EXPECT(word_of(vec_abs(vec_muli(x, vec_svbcast(-1.0))), 4) == 5);
  EXPECT(word_of(vec_vmovc(vec_eq(x, two), x + x, x), 1) == 4);
  EXPECT(word_of(vec_vmovc(vec_eq(x, two), x + x, x), 2) == 3);

  const lvector double near_one = vec_svbcast(1 + 0x1p-30);
  EXPECT(word_of(vec_mulb(near_one, near_one, vec_svbcast(1 + 0x1p-29)), 0) == 0x1p-60);

  mov_to_svr_v16df(x);
  EXPECT(mov_from_svr9_df() == 10);
  mov_to_svr15_df(-1);
  EXPECT(word_of(mov_from_svr_v16df(), 15) == -1);

  const lvector unsigned long threes = (lvector unsigned long)vec_vsvbcast_sdf2(3);
  const lvector unsigned long fives = (lvector unsigned long)vec_vsvbcast_sdf2(5);
  const lvector float mixed = (lvector float)(threes >> 32 | fives << 32);
  EXPECT(element_of(mixed, 30) == 3 && element_of(vec_mula(mixed, mixed, mixed), 31) == 30);
  EXPECT(word_of(vec_fstdl(mixed), 7) == 3 && word_of(vec_fstdh(mixed), 7) == 5);

  EXPECT(word_of(vm_expd16_u10(x), 1) == exp(in[2]) && word_of(vm_fdivd16(x, two), 2) == 1.5);
  EXPECT(element_of(vm_sqrtf32(mixed), 1) == sqrtf(in[5]));
  EXPECT(word_of(vm_sincospid16_u05(x).y, 2) == -1 && word_of(vm_sinpid16_u05(x), 2) == 0);
  vector_free(tile);
}

KERNEL(copies_in_two_dimensions) {
  const int thread = get_thread_id();
  double tile[4][3], back[12];
  dma_wait(dma_p2p(in + thread, 4, 24, 40, tile, 1, sizeof tile, 0, false, 0));
  EXPECT(tile[2][1] == thread + 17);

  // The cores' columns interleave, and a core may use the gaps between rows that are in flight.
  double* column = out + 3 * thread;
  dma_p2p_opt(tile, 4, 24, 0, column, 6, 16, 80, false, 0, 19);
  column[2] = -1;
  dma_wait_p2p(19);
  EXPECT(column[12] == tile[0][2] && column[61] == tile[3][2] && column[2] == -1);

  const int channel = dma_p2p(in + 9, 4, 24, -48, back, 4, 24, 0, false, 0);
  while (!dma_query(channel)) {
  }
  EXPECT(back[0] == 9 && back[11] == 2);

  const uint32_t offsets[3] = {800, 8, 800};
  dma_wait(dma_sg(in, offsets, 1, 24, 0, back, 1, 24, 0));
  EXPECT(back[0] == 100 && back[1] == 1 && back[2] == 100);
}

KERNEL(broadcasts_and_deals) {
  double tile[2];
  dma_wait(dma_broadcast(in + 5, 1, 16, 0, tile, 1, 16, 0, 0, 0));
  EXPECT(tile[1] == 6);
  dma_wait(dma_segment(in, 1, 16, 0, tile, 1, 16, 0, 1, 3, 80, 1));
  EXPECT(tile[1] == (get_thread_id() ? 10 * get_thread_id() - 9 : 6));
}

KERNEL(shares_memory) {
  const int thread = get_thread_id();
  if (thread == 0) total = 0;
  panel[thread] = thread;
  group_barrier(0);
  for (int turn = 0; turn < 100; ++turn) {
    rwlock_wrlock(63);
    total += panel[(thread + 1) % THREADS];
    rwlock_unlock(63);
  }
  group_barrier(0);
  EXPECT(total == 600);

  if (thread == 1) *(double**)out = hbm_malloc(64), (*(double**)out)[7] = 5;
  if (thread < 2) core_barrier(1, 2);
  if (thread == 0) EXPECT((*(double**)out)[7] == 5), hbm_free(*(double**)out);

  if (thread == THREADS - 1) out[1] = 9, flag = 1;
  while (!flag) {
  }
  EXPECT(out[1] == 9);
}

KERNEL(fills_its_memories) {
  void *first = vector_malloc(512 << 10), *second = vector_malloc(256 << 10);
  EXPECT(first && second && get_am_free_space() == 0);
  vector_free(first);
  EXPECT((first = vector_malloc(24)) && get_am_free_space() == (512 << 10) - 128);
  vector_load(in, first, 24);
  vec_st(vec_ld(2, (lvector double*)first), 0, (lvector double*)first);  // Both overhang.
  vector_free(first);
  vector_free(second);
  scalar_free(scalar_malloc(60 << 10));
}

KERNEL(keeps_in_gsm) {
  if (get_thread_id() == 0) total = n;
}

KERNEL(finds_in_gsm) { EXPECT(total == n); }

// The counters' tests know what these do.

KERNEL(scalar_saxpy) {
  const int share = n / THREADS, first = get_thread_id() * share;
  for (int i = first; i < first + share; ++i) out[i] = 3 * in[i] + out[i];
}

KERNEL(vector_saxpy) {
  const int bytes = n / THREADS * 8, first = get_thread_id() * (n / THREADS);
  lvector double *x = vector_malloc(bytes), *y = vector_malloc(bytes);
  vector_load(in + first, x, bytes);
  vector_load(out + first, y, bytes);
  const lvector double three = vec_svbcast(3.0);
  for (int i = 0; i < bytes / 128; ++i) vec_st(vec_muli(three, vec_ld(0, x + i)) + y[i], 0, y + i);
  vector_store(y, out + first, bytes);
  vector_free(x);
  vector_free(y);
}

KERNEL(divides_and_calls) {
  double sum = n;
  for (int i = 1; i <= 100; ++i) sum = cos(sum) + n / i;
  out[get_thread_id()] = sum;
}

KERNEL(sleeps_during_a_copy) {
  void* tile = vector_malloc(n * 8);
  const int channel = vector_load_async(in, tile, n * 8);
  dsp_sleep(30);
  dma_wait(channel);
  vector_free(tile);
}

KERNEL(sleeps_in_turns) {
  for (int turn = 0; turn < THREADS; ++turn) {
    if (turn == get_thread_id()) dsp_sleep(10);
    group_barrier(0);
  }
}

KERNEL(sleeps_around_a_lock) {
  for (int turn = 0; turn < 10; ++turn) {
    dsp_sleep(10);
    rwlock_wrlock(0);
    dsp_sleep(1);
    rwlock_unlock(0);
  }
}
