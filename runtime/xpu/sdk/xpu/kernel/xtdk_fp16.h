// The IEEE 16-bit float, under each of its names, and its conversions.
#ifndef UNWARP_XTDK_FP16_H
#define UNWARP_XTDK_FP16_H

#include <math.h>

#include "unwarp/half.hpp"
#include "xtdk.h"

using float16 = unwarp::Half;
using half = unwarp::Half;

inline half float2half(float value) { return value; }
inline half float2float16(float value) { return value; }
inline half __float2half(float value) { return value; }
inline half __float2half_rn(float value) { return value; }

inline float half2float(half value) { return value; }
inline float float162float(half value) { return value; }
inline float __half2float(half value) { return value; }

inline half hexp(half value) { return expf(value); }

#endif
