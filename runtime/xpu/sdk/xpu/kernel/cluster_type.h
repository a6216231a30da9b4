// The library layer's types.
#ifndef UNWARP_CLUSTER_TYPE_H
#define UNWARP_CLUSTER_TYPE_H

#include "xtdk_bf16.h"
#include "xtdk_fp16.h"

#endif
