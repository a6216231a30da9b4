/* All that a kernel which was ported to the MT-3000 needs on the device. */
#ifndef UNWARP_MT3000_H
#define UNWARP_MT3000_H

#include <compiler/m3000.h>
#include <hthread_device.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <unwarp/scratchpad/arguments.h>
#include <vector_math.h>

#ifdef UNWARP_VENDOR_SDK
#define UNWARP_WATCH(object) ((void)0)
#define UNWARP_EXPORT(...) extern int unwarp_exported
#endif

#define UNWARP_DEVICE static inline
#define UNWARP_DEVICE_CALL static __attribute__((noinline, unused))
#define UNWARP_GLOBAL
#define UNWARP_SHARED
#define UNWARP_STOP(text) (hthread_printf("error: %s\n", text), dsp_abort(1))

/* Each uses those before it. */
/* clang-format off */
#include "mt3000/assumptions.h"
#include "mt3000/copies.h"
#include <unwarp/scratchpad/device.h>
#include "mt3000/vectors.h"
#include "mt3000/panels.h"
#include "mt3000/accesses.h"
/* clang-format on */

#endif
