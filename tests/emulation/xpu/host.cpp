// The host's calls.
#include <string.h>

#include "cases.hpp"
#include "unwarp/observer.h"

using unwarp::xpu::emulate;

namespace {

int word_at(const int* place) {
  int word;
  CHECK(xpu_memcpy(&word, place, sizeof word, XPU_DEVICE_TO_HOST) == 0);
  return word;
}

int* allocate(size_t bytes) {
  int* memory;
  CHECK(xpu_malloc((void**)&memory, bytes) == 0);
  return memory;
}

struct Pair {
  double first;
  char second;
};

void add_up(char small, long long large, Pair pair, int* result, const int* absent) {
  pair.second += core_id();  // Each core has its own.
  if (core_id() == 2 && !absent) put(result, small + (large >> 32) + pair.first + pair.second);
}

void store(int value, int* place) { put(place, value); }

void fail_midway(int* place, int divisor) {
  ARRAY(int, tile, 16);
  GM2LM_ASYNC(place, tile, 64);
  if (divisor < 0 && core_id() == 9) GM2LM(place, tile, 0);
  mfence();
  tile[0] = 60 / opaque(divisor);
  sync_all();
  if (core_id() == 0 && cluster_id() == 0) put(place, tile[0]);
}

}  // namespace

CASE(attributes) {
  int count, id;
  uint64_t clusters, product;
  CHECK(xpu_device_count(&count) == 0 && count == 1 && xpu_current_device(&id) == 0 && id == 0);
  CHECK(xpu_set_device(0) == 0 && xpu_set_device(1) == XPUERR_INVALID_DEVICE);
  CHECK(xpu_device_get_attr(&clusters, XPUATTR_NUM_CLUSTER, 0) == 0);
  CHECK(xpu_device_get_attr(&product, XPUATTR_MODEL, 0) == 0);
  CHECK(UNWARP_XPU == 2 ? clusters == 8 && product == R200 : clusters == 12 && product == KL3);
  CHECK(strcmp(xpu_strerror(-XPUERR_NOMEM), "out of device memory") == 0 && !unwarp_xpu_on_core());
}

CASE(memory) {
  int *first = allocate(100), *second = allocate(100), seven = 7;
  CHECK((uintptr_t)first % 256 == 0 && (uintptr_t)second % 256 == 0);
  CHECK(xpu_memcpy(first + 3, &seven, 4, XPU_HOST_TO_DEVICE) == 0);
  CHECK(xpu_memcpy(second, first + 3, 4, XPU_DEVICE_TO_DEVICE) == 0 && word_at(second) == 7);
  CHECK(xpu_free(first) == 0 && allocate(100) == first && word_at(first + 3) == 0);
  void *cache, *more;
  CHECK(xpu_malloc(&more, uint64_t{1} << 40) == XPUERR_NOMEM && !more);
  CHECK(xpu_malloc(&cache, 64 << 20, XPU_MEM_L3) == 0 &&
        xpu_malloc(&more, 1, XPU_MEM_L3) == XPUERR_NOMEM);
  CHECK(xpu_free(cache) == 0 && xpu_malloc(&more, 1, XPU_MEM_L3) == 0);
  CHECK(xpu_host_alloc(&more, 100, 0) == 0 && xpu_host_free(more) == 0 && xpu_host_free(&seven));
  CHECK(xpu_host_register(&seven, 4, 0) == 0 && xpu_host_unregister(&seven) == 0 &&
        xpu_host_unregister(&seven));
}

CASE(streams_and_events) {
  XPUStream stream;
  XPUEvent event;
  CHECK(xpu_stream_create(&stream) == 0 && xpu_event_create(&event) == 0);
  CHECK(xpu_event_record(event, stream) == 0 && xpu_stream_wait_event(nullptr, event) == 0);
  CHECK(xpu_event_wait(event) == 0 && xpu_wait(stream) == 0 && xpu_wait() == 0);
  CHECK(xpu_event_destroy(event) == 0 && xpu_event_wait(event) == XPUERR_INVALID_PARAM);
  CHECK(xpu_stream_destroy(stream) == 0 && xpu_wait(stream) == XPUERR_INVALID_PARAM);
}

CASE(arguments) {
  int* result = allocate(4);
  CHECK(emulate({"add_up"}, add_up, 1, 3, nullptr, 1, 20LL << 32, Pair{300, 40}, result, NULL) ==
        0);
  CHECK(word_at(result) == 363);
}

CASE(manual_launch) {
  int *result = allocate(4), value = 11;
  CHECK(xpu_launch_config(1, 1) == 0 && xpu_launch_argument_set(&value, 4, 0) == 0);
  CHECK(xpu_launch_argument_set(&result, 8, 510) == XPUERR_INVALID_PARAM);
  CHECK(xpu_launch_argument_set(&result, 8, 4) == 0);
  CHECK(xpu_launch_async(unwarp::xpu::function_of({"store"}, store)) == 0 && word_at(result) == 11);
}

CASE(a_raised_fault_leaves_the_device_usable) {
  int* result = allocate(64);
  const unwarp::xpu::Description raising = {"fail_midway", nullptr, 0, true, true};
  CHECK(emulate(raising, fail_midway, 8, 64, nullptr, result, -1) == XPUERR_KEXCEPTION);
  CHECK(strstr(unwarp_fault_text(), "error[empty-copy]") && strstr(unwarp_fault_text(), "core 9"));
#ifdef __x86_64__
  for (int turn = 0; turn < 2; ++turn)
    CHECK(emulate(raising, fail_midway, 1, 64, nullptr, result, 0) == XPUERR_KEXCEPTION);
#endif
  CHECK(emulate(raising, fail_midway, 1, 0, nullptr, result, 1) == XPUERR_KEXCEPTION);
  CHECK(emulate(raising, fail_midway, 8, 64, nullptr, result, 5) == 0 && word_at(result) == 12);
}

CASE(an_observer_owns_the_memory) {
  alignas(256) static int memory[64];
  static int writes, releases;
  static unwarp_observer observer = {};
  observer.allocate = [](size_t, unwarp_memory) -> void* { return memory; };
  observer.release = [](void* start) { releases += start == memory; };
  observer.written = [](void* target, const void*, size_t) { writes += target == memory; };
  unwarp_observe(&observer);
  int *result = allocate(8), one = 1;
  CHECK(xpu_memcpy(result, &one, 4, XPU_HOST_TO_DEVICE) == 0 && writes == 1);
  CHECK(emulate({"store"}, store, 1, 1, nullptr, 2, result + 1) == 0);
  CHECK(memory[0] == 1 && memory[1] == 2 && xpu_free(result) == 0 && releases == 1);
}
