// An older name.
#ifndef UNWARP_XPU_MATH_H
#define UNWARP_XPU_MATH_H

#include "cluster_math.h"

#endif
