// The dialect's qualifiers, and the two macros with which these headers define its calls.
#ifndef UNWARP_XTDK_QUALIFIERS_H
#define UNWARP_XTDK_QUALIFIERS_H

#include "host_defines.h"
#include "unwarp/emulation.h"

#define __local__
#define __simd__ __attribute__((aligned(64)))

#ifdef UNWARP_CHECKING_SPACES

// Clang only parses, to check address spaces. So calls are declared, and have no bodies.
#define _global_ptr_ __attribute__((address_space(1)))
#define _shared_ptr_ __attribute__((address_space(2)))
#define _group_shared_ptr_ __attribute__((address_space(3)))
#undef __shared__
#define __shared__ static _shared_ptr_
#define __group_shared__ static _group_shared_ptr_
#define UNWARP_XPU_CALL
#define UNWARP_XPU_BODY(...) ;

#else

#define _global_ptr_
#define _shared_ptr_
#define _group_shared_ptr_
// UNWARP_WATCH_GROUP must follow the declaration: it gives each group contents of its own.
#define __group_shared__ __shared__
// Always inlined, so that each use is a site of its own for faults and warnings.
#define UNWARP_XPU_CALL inline __attribute__((always_inline))
#define UNWARP_XPU_BODY(...) \
  {                          \
    __VA_ARGS__;             \
  }

#endif

#define __global_ptr__ _global_ptr_
#define __shared_ptr__ _shared_ptr_
#define __group_shared_ptr__ _group_shared_ptr_

#endif
