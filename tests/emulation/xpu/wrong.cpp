// Each case breaks one rule. A comment on the line at fault gives the severity and the code, and
// then what the message must say.
// `strict` is a warning that a strict launch makes an error, and `lenient` one that it does not.
// clang-format off
#include "cases.hpp"

using unwarp::xpu::emulate;

KERNEL(copy_of_nothing, 3, 8) {
  ARRAY(int, tile, 16);
  const int bytes = cluster_id() == 2 && core_id() == 5 ? 0 : 64;
  GM2LM(x, tile, bytes);  // error empty-copy: cluster 2, core 5, buffer 'tile'
}

static void fetch(const int* source, int* target, int count) {
  GM2LM_ASYNC(source, target, count * 4);  // error copy-overflow: core 0, buffer 'tile'
}
KERNEL(copy_past_local, 1, 64) {
  ARRAY(int, tile, 16);
  fetch(x, tile, 3000);
}

KERNEL(copy_past_shared, 1, 1) {
  SHARED(int, table, 16);
  SM2GM(table, y, 300 << 10);  // error copy-overflow: buffer 'table'
}

KERNEL(copy_of_negative_length, 1, 1) {
  ARRAY(int, tile, 16);
  GM2LM(x, tile, -4);  // error copy-overflow: buffer 'tile'
}

KERNEL(misaligned_local, 1, 1) {
  ARRAY(char, bytes, 64);
  *(int*)opaque(bytes + 2) = 1;  // error misaligned-access: buffer 'bytes'
}

KERNEL(misaligned_shared, 1, 1) {
  SHARED(char, bytes, 64);
  opaque(*(short*)opaque(bytes + 1));  // error misaligned-access: buffer 'bytes'
}

KERNEL(store_past_local, 1, 1) {
  ARRAY(int, tile, 16);
  tile[opaque(3000)] = 1;  // error access-overflow: outside local memory
}

KERNEL(misaligned_vector, 1, 1) {
  ARRAY(int, tile, 32);
  vload_lm_int32x16(tile + 4);  // error misaligned-vector: buffer 'tile'
}

KERNEL(gather_past_local, 1, 64) {
  ARRAY(int, tile, 16);
  vgather_lm_int32x16(tile, int32x16_t{0, 0, -9000});  // error vector-overflow: lane 2
}

KERNEL(vector_past_local, 1, 1) {
  ARRAY(int, tile, 16);
  vstore_lm_int32x16(tile + opaque(3008), int32x16_t{});  // error vector-overflow: outside local
}

KERNEL(read_without_barrier, 1, 2) {
  SHARED(int, slots, 2);
  slots[core_id()] = 1;
  mfence();
  if (core_id() == 1) put(y, slots[0]);  // error shared-race: core 1, buffer 'slots'
}

KERNEL(write_after_reads, 1, 3) {
  SHARED(int, slots, 2);
  opaque(slots[0]);
  if (core_id() == 2) slots[0] = 7;  // error shared-race: core 2, buffer 'slots'
}

KERNEL(writes_that_differ, 1, 2) {
  SHARED(int, slots, 2);
  slots[1] = core_id();  // error shared-race: core 1, buffer 'slots'
}

KERNEL(barrier_of_another_group, 1, 64) {
  SHARED(int, slots, 64);
  slots[core_id()] = 1;
  mfence();
  sync_local();
  if (core_id() == 49) put(y, slots[0]);  // error shared-race: core 49, buffer 'slots'
}

KERNEL(race_in_a_group, 1, 32) {
  GROUP_SHARED(int, slot, 1);
  slot[0] = core_id();  // error shared-race: core 16, buffer 'slot'
}

KERNEL(nested_link, 1, 1) {
  SHARED(int, words, 2);
  SM2REG_atomic(words);
  SM2REG_atomic(words + 1);  // error nested-atomic: buffer 'words'
}

KERNEL(store_without_link, 1, 1) {
  SHARED(int, words, 2);
  REG2SM_atomic(words, 1);  // error nested-atomic: buffer 'words'
}

#ifdef __x86_64__
KERNEL(x86_division_by_zero, 1, 2) {
  put(y, opaque(1) / opaque(core_id() - 1));  // error integer-division: core 1
}
#endif

KERNEL(too_much_local, 1, 64) {
  ARRAY(char, first, 4096);
  ARRAY(char, second, 4097);  // capacity local-memory-exceeded: 8193 bytes; it has 8192
}

KERNEL(too_much_unwatched_local, 1, 64) {
  char huge[100000];
  *opaque(huge) = 1;  // capacity local-memory-exceeded: bytes deep
}

KERNEL(borrowed_local, 1, 16) {
  ARRAY(char, large, 20000);  // lenient local-memory-borrowed: buffer 'large'
}

KERNEL(too_much_for_a_group, 1, 64) {
  ARRAY(char, own, 4096);
  GROUP_SHARED(char, common, 16385);  // capacity local-memory-exceeded: 32769 bytes; it has 32768
}

KERNEL(too_much_shared, 1, 1) {
  SHARED(char, first, 200 << 10);
  SHARED(char, second, 57 << 10);  // capacity shared-memory-exceeded: buffer 'second'
}

KERNEL(too_much_unwatched_shared, 1, 1) {
  __shared__ char huge[300 << 10];
  for (int i = 0; i < 300 << 10; i += 64) opaque(huge)[i] = 1;  // capacity shared-memory-exceeded: used
}

struct Wide { char bytes[513]; };
static void idle() {}
static void wide(Wide) {}

CASE(too_many_cores) {
  emulate({"idle"}, idle, 1, 65, nullptr);  // capacity launch-shape: kernel 'idle'
}
CASE(too_many_clusters) {
  emulate({"idle"}, idle, 256, 1, nullptr);  // capacity launch-shape: 256 clusters
}
CASE(too_many_arguments) {
  emulate({"wide"}, wide, 1, 1, nullptr, Wide{});  // capacity arguments-exceeded: 516 bytes
}

KERNEL(copy_with_sides_swapped, 1, 1) {
  ARRAY(int, tile, 16);
  GM2LM(tile, x, 64);  // error wrong-space: buffer 'x'
}

KERNEL(local_copy_to_shared, 1, 1) {
  SHARED(int, table, 16);
  GM2LM(x, table, 64);  // error wrong-space: buffer 'table'
}

KERNEL(shared_vector_of_local, 1, 1) {
  ARRAY(int, tile, 16);
  vload_sm_int32x16(tile);  // error wrong-space: buffer 'tile'
}

KERNEL(copy_past_allocation, 1, 1) {
  ARRAY(int, tile, 16);
  LM2GM(tile, y + length - 15, 64);  // error global-out-of-range: buffer 'y'
}

KERNEL(copy_before_allocation, 1, 1) {
  ARRAY(int, tile, 16);
  GM2LM(x - 1, tile, 64);  // error global-out-of-range: offset -4
}

static void read_word(const int* word) {
  int value;
  GM2LM(word, &value, 4);  // error global-out-of-range: no live allocation
}
CASE(copy_after_free) {
  int* freed;
  xpu_malloc((void**)&freed, 64);
  xpu_free(freed);
  emulate({"read_word"}, read_word, 1, 1, nullptr, freed);
}

int on_host[16];

KERNEL(copy_from_host, 1, 1) {
  ARRAY(int, tile, 16);
  GM2LM(on_host, tile, 64);  // error host-pointer: GM2LM
}

KERNEL(load_from_host, 1, 1) {
  put(y, on_host[3]);  // error host-pointer: a load
}

CASE(host_touches_device) {
  int* memory;
  xpu_malloc((void**)&memory, 64);
  *opaque(memory) = 1;  // error device-pointer: host code touched device memory
}

CASE(host_calls_kernel) {
  opaque(core_id());  // error device-call-on-host: host code
}

CASE(host_copies_too_much) {
  int* memory;
  xpu_malloc((void**)&memory, 60);
  CHECK(xpu_memcpy(memory, on_host, 64, XPU_HOST_TO_DEVICE));  // lenient bad-host-call: runs past
}

KERNEL(reads_a_neighbours_local, 1, 2) {
  ARRAY(int, tile, 16);
  SHARED(int*, published, 1);
  if (core_id() == 0) published[0] = tile;
  mfence();
  sync_all();
  opaque(*published[0]);  // error foreign-local-memory: core 1
  sync_all();
}

KERNEL(xpu2_direct_access, 1, 1) {
  y[1] = 1;  // error direct-global-access: buffer 'y'
}

KERNEL(xpu3_direct_overflow, 1, 1) {
  y[length] = 1;  // error global-out-of-range: buffer 'y'
}

KERNEL(reads_before_the_fence, 1, 1) {
  ARRAY(int, tile, 16);
  GM2LM_ASYNC(x, tile, 64);
  mfence_sm();
  put(y, tile[15]);  // error copy-in-flight: destination of the GM2LM_ASYNC at wrong.cpp:
}

KERNEL(changes_the_source, 1, 1) {
  ARRAY(int, tile, 16);
  LM2GM_ASYNC(tile, y, 64);
  vstore_lm_int32x16(tile, int32x16_t{});  // error copy-in-flight: buffer 'tile'
}

KERNEL(reads_shared_before_the_fence, 1, 1) {
  SHARED(int, table, 16);
  GM2SM_ASYNC(x, table, 64);
  mfence_lm();
  opaque(table[0]);  // error copy-in-flight: buffer 'table'
}

KERNEL(sends_what_has_not_come, 1, 1) {
  ARRAY(int, tile, 16);
  GM2LM_ASYNC(x, tile, 64);
  LM2GM(tile, y, 64);  // error copy-in-flight: buffer 'tile'
}

KERNEL(barriers_that_cross, 1, 3) {
  sync_group(core_id() == 0 ? 0x3 : 0x7);  // error deadlock: this barrier waits for core
}

KERNEL(waits_for_nobody, 1, 2) {
  for (int flag = 0; !flag;) GM2LM(y, &flag, 4);  // error endless-wait: nothing changes
}

KERNEL(mask_without_the_caller, 1, 2) {
  sync_group(1);  // error barrier-mask: core 1
}

KERNEL(xpu3_barrier_under_the_lock, 1, 2) {
  ticket_lock_mix();  // error deadlock: core 0 never gives up the lock
  sync_all();
}

KERNEL(xpu3_unlock_alone, 1, 1) {
  ticket_unlock_mix();  // error lock-misuse: does not hold
}

KERNEL(xpu2_global_atomic, 1, 1) {
  amoadd(1, y);  // error absent-call: XPU2 has no amoadd
}

KERNEL(xpu2_shared_atomic, 1, 1) {
  SHARED(int, count, 1);
  atomicadd(count, 1);  // error absent-call: XPU2 has no atomicadd
}

KERNEL(xpu2_broadcast, 1, 1) {
  ARRAY(int, tile, 16);
  BL_GM2LM(x, tile, 64);  // error absent-call: BL_GM2LM
}

KERNEL(store_then_copy, 1, 1, 5) {
  ARRAY(int, tile, 16);
  tile[0] = 5;
  LM2GM(tile, y, 4);  // strict unfenced-copy: buffer 'tile'
}

KERNEL(shared_store_then_copy, 1, 1, 5) {
  SHARED(int, table, 16);
  table[0] = 5;
  mfence_lm();
  SM2GM(table, y, 4);  // strict unfenced-copy: buffer 'table'
}

KERNEL(store_then_barrier, 1, 4) {
  SHARED(int, slots, 4);
  slots[core_id()] = 1;
  sync_all();  // strict unfenced-barrier: buffer 'slots'
}

KERNEL(copy_then_barrier, 1, 2, 3) {
  SHARED(int, table, 16);
  if (core_id() == 0) GM2SM_ASYNC(x, table, 64);  // strict unfinished-copy: at a barrier
  sync_all();
  if (core_id() == 1) put(y, table[3]);
}

KERNEL(copy_then_return, 1, 1, 0, 1, 2) {
  ARRAY(int, tile, 16);
  GM2LM(x, tile, 64);
  LM2GM_ASYNC(tile, y, 64);  // strict unfinished-copy: when the kernel returns
}

KERNEL(refills_a_source, 1, 1, 0, 1, 2) {
  ARRAY(int, tile, 16);
  GM2LM(x, tile, 64);
  LM2GM_ASYNC(tile, y, 64);
  GM2LM(x + 16, tile, 64);  // strict overlapping-copies: buffer 'tile'
}

KERNEL(returns_before_a_barrier, 1, 4) {
  if (core_id() == 3) return;
  sync_all();  // strict barrier-skipped: core 3 returned
}

KERNEL(copy_past_array, 1, 1, 15) {
  ARRAY(int, tile, 16);
  GM2LM(x, tile, 4000);  // strict array-overrun: buffer 'tile'
  put(y, tile[15]);
}

KERNEL(vector_past_array, 1, 1) {
  SHARED(int, table, 20);
  vstore_sm_int32x16_mz(table + 16, int32x16_t{}, 0xf);  // strict array-overrun: buffer 'table'
}

KERNEL(loads_unwritten_lanes, 1, 1) {
  SHARED(int, table, 16);
  GM2SM(x, table, 40);
  vload_sm_int32x16(table);  // strict uninitialised-lanes: lane 10
}

KERNEL(all_fill_one_table, 1, 4) {
  SHARED(int, table, 16);
  GM2SM(x, table, 64);  // strict duplicate-copy: core 1, buffer 'table'
}

KERNEL(all_write_one_result, 1, 4, 9) {
  int result = 9;
  mfence();
  LM2GM(&result, y, 4);  // lenient duplicate-copy: core 1, buffer 'y'
}

// As on the device, each core has read the count before the first can reset it.
KERNEL(resets_what_others_read, 1, 4, 7, 7, 7, 7) {
  int count, zero = 0;
  GM2LM(x + 7, &count, 4);
  put(y + core_id(), count);
  if (core_id() == 0) LM2GM(&zero, x + 7, 4);  // lenient global-race: of cluster 0 read
}

KERNEL(xpu3_reads_what_another_writes, 1, 2) {
  if (core_id() == 0) return void(x[0] = 9);
  y[0] = x[0];  // lenient global-race: reads what core 0 of cluster 0 wrote
}

KERNEL(array_without_simd, 1, 1, 5) {
  struct __simd__ {
    int before, tile[16];
  } frame;
  UNWARP_WATCH(frame.tile);
  GM2LM(x + 5, frame.tile, 64);
  put(y, vload_lm_int32x16(frame.tile)[0]);  // strict unaligned-array: a vector load
}

KERNEL(sends_a_scalar_and_returns, 1, 1, 1234) {
  int word = 1234;
  mfence();
  LM2GM_ASYNC(&word, y, 4);  // strict unfinished-copy: when the kernel returns
}
