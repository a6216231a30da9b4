// printf, for the library layer.
#ifndef UNWARP_CLUSTER_DEBUG_H
#define UNWARP_CLUSTER_DEBUG_H

#include "cluster.h"
#include "xtdk_io.h"

#endif
