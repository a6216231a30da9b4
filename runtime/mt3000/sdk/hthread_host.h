/* The host side of hthreads, as the emulator gives it. */
#ifndef UNWARP_HTHREAD_HOST_H
#define UNWARP_HTHREAD_HOST_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HT_MEM_RO 1
#define HT_MEM_WO 2
#define HT_MEM_RW 3
#define HT_MEM_CACHE 4

#define HT_STAT_BUSY 0
#define HT_STAT_IDLE 1
#define HT_STAT_FAIL 2

#define HT_SUCCESS 0
#define HT_FAIL_UNKNOWN (-1)
#define HT_OUT_OF_RANGE (-2)
#define HT_NOT_INITIALIZED (-3)
#define HT_DEV_OPEN_FAILED (-4)
#define HT_PROGRAM_UNLOADED (-5)
#define HT_TIMEOUT (-6)
#define HT_LAST_KERNEL_EXCP (-7)

int hthread_dev_open(int cluster);
int hthread_dev_close(int cluster);
int hthread_dev_owner(int cluster);
int hthread_get_avail_threads(int cluster);

int hthread_dat_load(int cluster, const char* path);
int hthread_dat_unload(int cluster);
const char* hthread_dat_query(int cluster);

void* hthread_malloc(int cluster, unsigned long bytes, int mode);
void hthread_free(void* memory);

/* Arguments are one word each: the scalars' bits, and then the pointers. */
int hthread_group_create2(int cluster, int threads);
int hthread_group_create6(int cluster, int threads, const char* kernel, int scalars, int pointers,
                          uint64_t* arguments);
int hthread_group_masked_create2(int cluster, unsigned cores);
int hthread_group_masked_create6(int cluster, unsigned cores, const char* kernel, int scalars,
                                 int pointers, uint64_t* arguments);
int hthread_group_exec(int group, const char* kernel, int scalars, int pointers,
                       uint64_t* arguments);
int hthread_group_wait(int group);
int hthread_group_get_status(int group);
int hthread_group_destroy(int group);

#define UNWARP_BY_COUNT(name, a, b, c, d, e, f, count, ...) name##count
#define hthread_group_create(...) \
  UNWARP_BY_COUNT(hthread_group_create, __VA_ARGS__, 6, 5, 4, 3, 2, 1)(__VA_ARGS__)
#define hthread_group_masked_create(...) \
  UNWARP_BY_COUNT(hthread_group_masked_create, __VA_ARGS__, 6, 5, 4, 3, 2, 1)(__VA_ARGS__)

int hthread_barrier_create(int cluster);
void hthread_barrier_destroy(int barrier);
int hthread_rwlock_create(int cluster);
void hthread_rwlock_destroy(int lock);

#ifdef __cplusplus
}
#endif

#endif
