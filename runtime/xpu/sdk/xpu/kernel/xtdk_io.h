// printf, which is the host's.
#ifndef UNWARP_XTDK_IO_H
#define UNWARP_XTDK_IO_H

#include <stdio.h>

#include "xtdk.h"

#endif
