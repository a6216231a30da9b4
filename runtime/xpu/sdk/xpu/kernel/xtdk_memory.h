// Copies. Each takes the source first, and has an _ASYNC twin that omits the closing fence.
#ifndef UNWARP_XTDK_MEMORY_H
#define UNWARP_XTDK_MEMORY_H

#include "xtdk_machine.h"

#define UNWARP_COPY(name, Source, from, Target, to, fence, generation) \
  UNWARP_XPU_CALL void name(Source const volatile void* source, Target volatile void* target, int bytes) \
      UNWARP_XPU_BODY(if (generation > 2) unwarp_xpu_require(generation, #name); \
                      unwarp_xpu_copy(source, target, bytes, unwarp::xpu::Space::from, unwarp::xpu::Space::to, fence, #name))

#define UNWARP_COPIES(name, Source, from, Target, to, side, generation) \
  UNWARP_COPY(name, Source, from, Target, to, unwarp::xpu::side | unwarp::xpu::fence_global, generation) \
  UNWARP_COPY(name##_ASYNC, Source, from, Target, to, 0, generation)

UNWARP_COPIES(GM2LM, _global_ptr_, global, , local, fence_local, 2)
UNWARP_COPIES(LM2GM, , local, _global_ptr_, global, fence_local, 2)
UNWARP_COPIES(GM2SM, _global_ptr_, global, _shared_ptr_, shared, fence_shared, 2)
UNWARP_COPIES(SM2GM, _shared_ptr_, shared, _global_ptr_, global, fence_shared, 2)
UNWARP_COPIES(GM2GSM, _global_ptr_, global, _group_shared_ptr_, group, fence_local, 2)
UNWARP_COPIES(GSM2GM, _group_shared_ptr_, group, _global_ptr_, global, fence_local, 2)
// Who else receives a broadcast is undocumented. Here only the caller does.
UNWARP_COPIES(BL_GM2LM, _global_ptr_, global, , local, fence_local, 3)
UNWARP_COPIES(BL_GM2GSM, _global_ptr_, global, _group_shared_ptr_, group, fence_local, 3)

#undef UNWARP_COPIES
#undef UNWARP_COPY

#endif
