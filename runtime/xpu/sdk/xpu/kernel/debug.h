// An older name.
#ifndef UNWARP_XPU_DEBUG_H
#define UNWARP_XPU_DEBUG_H

#include "cluster_debug.h"

#endif
