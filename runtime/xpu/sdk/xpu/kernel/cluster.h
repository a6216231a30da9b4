// The library layer's main header.
#ifndef UNWARP_CLUSTER_H
#define UNWARP_CLUSTER_H

#include "cluster_math.h"
#include "cluster_simd.h"
#include "cluster_type.h"
#include "xtdk.h"

#endif
