/* Programs include this beside runtime.h, which declares all that we provide. */
#ifndef UNWARP_XPU_RUNTIME_EX_H
#define UNWARP_XPU_RUNTIME_EX_H

#include "runtime.h"

#endif
