// The trigonometric functions, tanhf and erf, which are the host's.
#ifndef UNWARP_XTDK_TRIGONOMETRIC_H
#define UNWARP_XTDK_TRIGONOMETRIC_H

#include "xtdk_math.h"

#endif
