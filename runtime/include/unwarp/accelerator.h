/* How the CUDA API reaches a device that has a memory of its own. */
#ifndef UNWARP_ACCELERATOR_H
#define UNWARP_ACCELERATOR_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct unwarp_accelerator {
  const char* (*name)(void);
  unsigned (*cores)(void);
  void* (*allocate)(size_t bytes); /* null if there is not enough */
  void (*release)(void* start);
  /* At least one side is on the device. Zero for success. */
  int (*copy)(void* target, int to_device, const void* source, int from_device, size_t bytes);
  int is_open_to_host; /* the host can use its memory in place, so managed memory lies there */
} unwarp_accelerator;

/* From now on, cudaMalloc gives this device's memory. */
void unwarp_attach(const unwarp_accelerator* accelerator);

#ifdef __cplusplus
}
#endif

#endif
