// An older name.
#ifndef UNWARP_CLUSTER_HEADER_H
#define UNWARP_CLUSTER_HEADER_H

#include "cluster.h"

#endif
