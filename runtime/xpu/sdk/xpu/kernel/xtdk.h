// The XPU dialect's compiler layer: qualifiers, ids, copies, fences, barriers and atomics.
#ifndef UNWARP_XTDK_H
#define UNWARP_XTDK_H

#include "xtdk_atomic.h"
#include "xtdk_memory.h"
#include "xtdk_qualifiers.h"
#include "xtdk_sys.h"
#include "xtdk_traits.h"

#endif
