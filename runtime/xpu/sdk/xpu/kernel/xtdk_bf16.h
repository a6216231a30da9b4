// The upper half of a float, under each of its names, and its conversions.
#ifndef UNWARP_XTDK_BF16_H
#define UNWARP_XTDK_BF16_H

#include "unwarp/half.hpp"
#include "xtdk.h"

using bfloat16 = unwarp::BFloat16;
using bfloat16_t = unwarp::BFloat16;

inline bfloat16 float2bfloat(float value) { return value; }
inline bfloat16 __float2bfloat16(float value) { return value; }
inline bfloat16 __float2bfloat16_rn(float value) { return value; }

inline float bfloat2float(bfloat16 value) { return value; }
inline float __bfloat162float(bfloat16 value) { return value; }

#endif
