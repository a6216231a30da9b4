/* What code may tell the emulator. The vendor's toolchain has none of this. */
#ifndef UNWARP_HTHREAD_EMULATOR_H
#define UNWARP_HTHREAD_EMULATOR_H

#include <stddef.h>
#include <stdint.h>

#include "unwarp/mt3000_each.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct unwarp_mt3000_buffer {
  const char* name;
  const void* address; /* anywhere in its allocation */
} unwarp_mt3000_buffer;

typedef struct unwarp_mt3000_launch {
  const char* name; /* for people; null keeps the function's */
  const unwarp_mt3000_buffer* buffers;
  size_t buffer_count;
  int is_strict; /* warnings are errors */
  int raises;    /* a fault abandons the launch and goes to unwarp_report_failure */
  /* The kernel's source may race, or its tiles take in more than they use. Only a copy that changes
     what another core has written is a race then. */
  int tolerates_races;
  /* Any address in the library that holds the kernel, should two libraries use its name. Without
     it, the string that names the kernel in the launch serves. */
  const void* module;
} unwarp_mt3000_launch;

/* Describes this thread's next launch. The description is copied. */
void unwarp_mt3000_describe(const unwarp_mt3000_launch* launch);

typedef struct unwarp_mt3000_kernel {
  const char* name;
  const char* file;
  void (*call)(const uint64_t* end_of_words);
  int parameter_count;
  const char* is_pointer; /* for each parameter */
  char *gsm_start, *gsm_end;
} unwarp_mt3000_kernel;

void unwarp_mt3000_register(const unwarp_mt3000_kernel* kernel);
void unwarp_mt3000_unregister(const unwarp_mt3000_kernel* kernel);

/* The linker marks the `__gsm__` arrays of each program or library with these. */
extern char __start_unwarp_gsm[] __attribute__((weak, visibility("hidden")));
extern char __stop_unwarp_gsm[] __attribute__((weak, visibility("hidden")));

#ifdef __cplusplus
}
#endif

/* Lets the host launch a kernel by name. It follows the kernel, and lists its parameters' types:
     UNWARP_EXPORT(saxpy, float, int, const float *, float *); */
#define UNWARP_EXPORT(...) UNWARP_EXPORT_KERNEL(UNWARP_KERNEL_OF(__VA_ARGS__, ), __VA_ARGS__)

#define UNWARP_KERNEL_OF(kernel, ...) kernel
#define UNWARP_EXPORT_KERNEL(kernel, ...) UNWARP_EXPORT_NAMED(kernel, __VA_ARGS__)
#define UNWARP_EXPORT_NAMED(kernel, ...)                                                 \
  __attribute__((no_sanitize("thread"))) static void unwarp_call_##kernel(               \
      const uint64_t* unwarp_end) {                                                      \
    (void)unwarp_end;                                                                    \
    kernel(UNWARP_EACH(UNWARP_ARGUMENT, __VA_ARGS__));                                   \
  }                                                                                      \
  static const char unwarp_kinds_##kernel[UNWARP_COUNT(__VA_ARGS__) + 1] = {             \
      UNWARP_EACH(UNWARP_IS_POINTER, __VA_ARGS__)};                                      \
  static const unwarp_mt3000_kernel unwarp_kernel_##kernel;                              \
  __attribute__((constructor(101))) static void unwarp_load_##kernel(void) {             \
    unwarp_mt3000_register(&unwarp_kernel_##kernel);                                     \
  }                                                                                      \
  __attribute__((destructor(101))) static void unwarp_unload_##kernel(void) {            \
    unwarp_mt3000_unregister(&unwarp_kernel_##kernel);                                   \
  }                                                                                      \
  static const unwarp_mt3000_kernel unwarp_kernel_##kernel = {#kernel,                   \
                                                              __FILE__,                  \
                                                              unwarp_call_##kernel,      \
                                                              UNWARP_COUNT(__VA_ARGS__), \
                                                              unwarp_kinds_##kernel,     \
                                                              __start_unwarp_gsm,        \
                                                              __stop_unwarp_gsm}

/* The comma drops qualifiers, and makes a pointer of an array. */
#define UNWARP_PASSED(type) __typeof__((void)0, *(__typeof__(type)*)0)
#define UNWARP_IS_POINTER(place, type) __builtin_classify_type(*(UNWARP_PASSED(type)*)0) == 5
/* A value is the low bits of its word. */
#define UNWARP_ARGUMENT(place, type) \
  ((union {                          \
    uint64_t word;                   \
    UNWARP_PASSED(type) value;       \
  }){unwarp_end[-(place)]})          \
      .value

#endif
