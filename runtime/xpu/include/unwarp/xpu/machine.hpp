// Builds the library that all scratchpad devices share on the XPU's copies and fences.
#ifndef UNWARP_XPU_MACHINE_HPP
#define UNWARP_XPU_MACHINE_HPP

#include <math.h>
#include <stddef.h>
#include <unwarp/scratchpad/arguments.h>

#include "xpu/kernel/xtdk.h"
#include "xpu/kernel/xtdk_io.h"
#include "xpu/kernel/xtdk_math.h"
#include "xpu/kernel/xtdk_simd.h"

#ifdef UNWARP_VENDOR_SDK
#define UNWARP_WATCH(object) ((void)0)
#endif

#define UNWARP_DEVICE static inline __device__
#define UNWARP_DEVICE_CALL static __attribute__((noinline, unused)) __device__
#define UNWARP_GLOBAL _global_ptr_
#define UNWARP_SHARED _shared_ptr_
#define UNWARP_STOP(text) (printf("error: %s\n", text), __builtin_trap())

namespace unwarp::scratchpad {

UNWARP_DEVICE void copy_in(_global_ptr_ const char* source, void* target, int bytes) {
  GM2LM(source, target, bytes);
}

UNWARP_DEVICE void copy_out(const void* source, _global_ptr_ char* target, int bytes) {
  mfence_lm();
  LM2GM(source, target, bytes);
}

// A fence waits for all of the core's copies. So a ticket only counts the fences that it needs.
using Ticket = unsigned;
struct Engine {
  Ticket fences;
};

UNWARP_DEVICE void finish_copies(Engine* engine) { mfence(), ++engine->fences; }

UNWARP_DEVICE void wait_for(Engine* engine, Ticket ticket) {
  if (engine->fences < ticket) finish_copies(engine);
}

UNWARP_DEVICE Ticket start_copy_in(Engine* engine, _global_ptr_ const char* source, void* target,
                                   int bytes, bool) {
  GM2LM_ASYNC(source, target, bytes);
  return engine->fences + 1;
}

UNWARP_DEVICE Ticket start_copy_out(Engine* engine, const void* source, _global_ptr_ char* target,
                                    int bytes, bool) {
  finish_copies(engine);  // The core's stores must land first.
  LM2GM_ASYNC(source, target, bytes);
  return engine->fences + 1;
}

UNWARP_DEVICE int vector_skew(_global_ptr_ const char*) { return 0; }

#include <unwarp/scratchpad/device.h>

}  // namespace unwarp::scratchpad

#endif
