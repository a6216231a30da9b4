// Kernels that look like the wrong ones, or that use much of the machine. Strict launches accept
// all.
#include "cases.hpp"

KERNEL(ids, 20, 3, 20, 3, 19, 2) {
  if (cluster_id() != 19 || core_id() != 2) return;
  CHECK(physical_cluster_id() == (UNWARP_XPU == 2 ? 3 : 7) && unwarp_xpu_on_core());
  const int ids[] = {cluster_num(), core_num(), cluster_id(), core_id()};
  mfence();
  LM2GM(ids, y, sizeof ids);
}

// Stores go to one half while the other half's copies are in flight. Many fences pass.
KERNEL(double_buffering, 1, 1, 1, 2, 3) {
  ARRAY(int, tiles, 32);
  GM2LM(x, tiles, 64);
  for (int start = 0; start < length; start += 16) {
    int *now = tiles + start % 32, *next = tiles + (start + 16) % 32;
    if (start + 16 < length) GM2LM_ASYNC(x + start + 16, next, 64);
    for (int i = 0; i < 16; ++i) ++now[i];
    mfence_lm();
    LM2GM_ASYNC(now, y + start, 64);
    opaque(now[0]);
    mfence_lm();
  }
}

KERNEL(store_beside_a_copy_out, 1, 1, 0, 1) {
  ARRAY(char, bytes, 9);
  GM2LM(x, bytes, 8);
  bytes[8] = 1;
  LM2GM(bytes, y, 8);
}

__attribute__((noinline)) static void send(int* place) {
  ARRAY(int, word, 1);
  word[0] = 4;
  mfence();
  LM2GM_ASYNC(word, place, 4);
}
KERNEL(fence_after_the_scope, 1, 1, 4) {
  send(y);
  mfence();
}

KERNEL(exact_capacities, 1, 64) {
  SHARED(char, all_shared, 256 << 10);
  for (int turn = 0; turn < 2; ++turn) {
    ARRAY(char, all_local, 8 << 10);
    GM2LM(x, all_local, 8 << 10);
  }
}

KERNEL(neighbouring_bytes, 2, 64, 2016) {
  SHARED(char, bytes, 64);
  bytes[core_id()] = core_id();
  mfence();
  sync_all();
  int sum = 0;
  for (int i = 0; i < 64; ++i) sum += bytes[i];
  if (core_id() == 0 && cluster_id() == 1) put(y, sum);
}

KERNEL(all_raise_one_flag, 1, 64, 1) {
  __shared__ int flag;
  flag = 1;
  mfence_sm();
  sync_cluster();
  if (core_id() == 5) put(y, flag);
}

KERNEL(poison_shows, 1, 1, 0x7b7b7b7b) {
  SHARED(int, table, 4);
  put(y, table[2]);
}

KERNEL(each_group_has_its_own, 1, 64, 96, 100, 104) {
  GROUP_SHARED(int, parts, 4);
  GM2GSM(x + core_id(), parts + core_id() / 16, 4);
  sync_local();
  if (core_id() < 16) put(y + core_id(), parts[0] + parts[1] + parts[2] + parts[3]);
}

KERNEL(barriers_in_a_chain, 1, 3, 8) {
  SHARED(int, slot, 1);
  if (core_id() == 2) slot[0] = 8;
  mfence();
  if (core_id() != 0) sync_group(0x6);
  if (core_id() != 2) sync_group_mask(0x3);
  if (core_id() == 0) put(y, slot[0]);
}

KERNEL(polling, 1, 2, 42) {
  SHARED(volatile int, flag, 1);
  SHARED(int, message, 1);
  if (core_id() == 0) flag[0] = 0;
  mfence();
  sync_all();
  for (int turn = 0; turn < 4; ++turn) {
    if (turn % 2 != core_id()) continue;
    while (flag[0] != turn) continue;
    message[0] = turn ? message[0] + 14 : 0;
    mfence();
    flag[0] = turn + 1;
  }
  if (core_id() == 1) put(y, message[0]);
}

KERNEL(polling_global_memory, 1, 2, 1, 2) {
  if (core_id() == 1) return put(y, 1);
  for (int flag = 0; !flag;) GM2LM(y, &flag, 4);
  put(y + 1, 2);
}

KERNEL(linked_sums, 1, 64, 64 * 3000) {
  SHARED(int, sum, 1);
  if (core_id() == 0) sum[0] = 0;
  mfence();
  sync_all();
  for (int turn = 0; turn < 3000; ++turn)
    while (REG2SM_atomic(sum, SM2REG_atomic(sum) + 1)) continue;
  sync_all();
  if (core_id() == 0) put(y, sum[0]);
}

KERNEL(constants, 1, 1, 'c', 30) {
  static const int table[] = {10, 20, 30};
  static const char* const words[] = {"ab", "cd"};
  put(y, *opaque(words)[1]);
  put(y + 1, opaque(table)[2]);
}

KERNEL(masked_tail, 1, 1, 19, 0) {
  SHARED(int, table, 20);
  GM2SM(x, table, 80);
  const int32x16_t tail = vload_sm_int32x16_mz(table + 16, 0xf);
  vstore_sm_int32x16_mh(table + 16, tail, 0xf);
  put(y, tail[3]);
  put(y + 1, tail[4]);
}

KERNEL(xpu3_shared_atomics, 1, 64, 2016, -2016, -5, 58, ~0xff, 0xff, 64, 4, 6, 1, 63) {
  SHARED(int, words, 11);
  const int id = core_id();
  if (id < 11) words[id] = id == 4 ? -1 : 0;
  mfence();
  sync_all();
  atomicadd(words, id);
  atomicsub(words + 1, id);
  atomicmin(words + 2, id - 5);
  atomicmax(words + 3, id - 5);
  atomicand(words + 4, ~(1 << id % 8));
  atomicor(words + 5, 1 << id % 8);
  atomicxor(words + 6, id + 1);
  atomicinc(words + 7, 9);
  atomicdec(words + 8, 9);
  if (atomiccas(words + 9, 0, 1) == 0) CHECK(atomicexch(words + 10, 63) == 0);
  sync_all();
  if (id == 0) SM2GM(words, y, sizeof words);
}

KERNEL(xpu3_lock, 1, 64, 64) {
  SHARED(int, count, 1);
  if (core_id() == 0) count[0] = 0;
  mfence();
  sync_all();
  ticket_lock_mix();
  ++count[0];
  mfence();
  ticket_unlock_mix();
  sync_all();
  if (core_id() == 0) put(y, count[0]);
}

KERNEL(xpu3_global_atomics, 12, 64, 768, -768, -5, 58, 0, -1, 0xff, 0, 7) {
  const int id = core_id();
  amoadd(1, y);
  amosub(1, y + 1);
  amomin(id - 5, y + 2);
  amomax(id - 5, y + 3);
  amominu(id - 5, y + 4);
  amomaxu(id - 5, y + 5);
  amoor(1 << id % 8, y + 6);
  amoxor(id, y + 7);
  const int old = amoswap(7, y + 8);
  CHECK((old == 0 || old == 7) && (amoand(6, x + 7) | 1) == 7);
}

KERNEL(xpu3_direct_access, 1, 4, 0, 2, 4, 6) { y[core_id()] = 2 * x[core_id()]; }

// The counters' test knows what this does.
static void saxpy(float a, const float* x, float* y, int count) {
  ARRAY(float, xs, 256);
  ARRAY(float, ys, 256);
  SHARED(float, spare, 100);
  const int workers = cluster_num() * core_num();
  for (int start = (core_id() * cluster_num() + cluster_id()) * 256; start < count;
       start += workers * 256) {
    GM2LM_ASYNC(x + start, xs, sizeof xs);
    GM2LM(y + start, ys, sizeof ys);
    for (int i = 0; i < 240; i += 16)
      vstore_lm_float32x16(
          ys + i, svmac_float32x16(a, vload_lm_float32x16(xs + i), vload_lm_float32x16(ys + i)));
    for (int i = 240; i < 256; ++i) ys[i] += a * xs[i];
    mfence();
    LM2GM(ys, y + start, sizeof ys);
  }
}

CASE(two_saxpys) {
  constexpr int count = 1 << 18;
  static float host[count];
  float *x, *y;
  for (int i = 0; i < count; ++i) host[i] = i;
  CHECK(xpu_malloc((void**)&x, sizeof host) == 0 && xpu_malloc((void**)&y, sizeof host) == 0);
  CHECK(xpu_memcpy(x, host, sizeof host, XPU_HOST_TO_DEVICE) == 0);
  for (const int a : {2, 3})
    CHECK(unwarp::xpu::emulate({"saxpy", nullptr, 0, true, false}, saxpy, 8, 64, nullptr, a, x, y,
                               count) == 0);
  CHECK(xpu_memcpy(host, y, sizeof host, XPU_DEVICE_TO_HOST) == 0);
  for (int i = 0; i < count; ++i) CHECK(host[i] == 5 * i);
}

KERNEL(takes_turns_in_global_memory, 2, 4, 4, 4) {
  for (int turn = 0, count; turn < 4; ++turn) {
    GM2LM(y + cluster_id(), &count, 4);
    sync_all();
    if (core_id() == turn) put(y + cluster_id(), count + 1);
    sync_all();
  }
}

// Only a launch that is not strict looks for such races.
KERNEL(clusters_share_a_count, 2, 1) {
  int count;
  GM2LM(y, &count, 4);
  put(y, count + 1);
}
