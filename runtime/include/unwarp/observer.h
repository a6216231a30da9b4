/* How `unwarp check` watches a program: it owns the device's memory, and decides how launches run.
   Newer tools are linked with older trees, so nothing here or in catalog.h may change its layout. */
#ifndef UNWARP_OBSERVER_H
#define UNWARP_OBSERVER_H

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum unwarp_memory {
  unwarp_device_memory,
  unwarp_managed_memory,
  unwarp_pinned_memory,
  unwarp_registered_memory /* the program's own, given to cudaHostRegister */
} unwarp_memory;

/* A valid launch that has yet to run. Other host threads are kept off the device meanwhile. */
typedef struct unwarp_launch {
  const char *name; /* null for a kernel that is not in the catalog */
  unwarp_dim3 grid, block;
  size_t shared_bytes;
  size_t parameter_count;
  const size_t *parameter_sizes;
  void *const *arguments;
  const unwarp_kernel *kernel; /* null on fibers */
  /* Runs the grid, as often as wanted. `kernel` is the one above, or another build of it. */
  void (*run)(const struct unwarp_launch *launch, const unwarp_kernel *kernel);
  void *context;
} unwarp_launch;

typedef struct unwarp_observer {
  /* Zeroed memory that is aligned to 256 bytes, or null. */
  void *(*allocate)(size_t bytes, unwarp_memory memory);
  void (*adopt)(void *start, size_t bytes);
  /* Ends what either of the above began. */
  void (*release)(void *start);
  /* After a copy, or after a fill, which has no source. */
  void (*written)(void *target, const void *source, size_t bytes);
  /* In place of running the launch. */
  void (*launch)(const unwarp_launch *launch);
} unwarp_observer;

/* Call this before the program allocates anything. */
void unwarp_observe(const unwarp_observer *observer);

/* Whether this OS thread is running a kernel. */
int unwarp_in_kernel(void);

/* Sets the sticky error, a cudaError_t, and gives the one before. */
int unwarp_exchange_fault(int error);

#ifdef __cplusplus
}
#endif

#endif
