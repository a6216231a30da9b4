// Ids, fences and barriers.
#ifndef UNWARP_XTDK_SYS_H
#define UNWARP_XTDK_SYS_H

#include "xtdk_machine.h"

UNWARP_XPU_CALL int core_id() UNWARP_XPU_BODY(return unwarp_xpu_core_id())
UNWARP_XPU_CALL int core_num() UNWARP_XPU_BODY(return unwarp_xpu_core_count())
UNWARP_XPU_CALL int cluster_id() UNWARP_XPU_BODY(return unwarp_xpu_cluster_id())
UNWARP_XPU_CALL int cluster_num() UNWARP_XPU_BODY(return unwarp_xpu_cluster_count())
UNWARP_XPU_CALL int physical_cluster_id() UNWARP_XPU_BODY(return unwarp_xpu_physical_cluster_id())

// Finishes this core's earlier accesses to the spaces of the mask: LM 1, SM 2, GM 4.
template <int spaces = unwarp::xpu::fence_all>
UNWARP_XPU_CALL void mfence() UNWARP_XPU_BODY(unwarp_xpu_fence(spaces))

#define UNWARP_FENCE(brief, in_full, spaces) \
  UNWARP_XPU_CALL void mfence_##brief() UNWARP_XPU_BODY(unwarp_xpu_fence(spaces)) \
  UNWARP_XPU_CALL void mfence_##in_full() UNWARP_XPU_BODY(unwarp_xpu_fence(spaces))

UNWARP_FENCE(lm, local, 1)
UNWARP_FENCE(sm, shared, 2)
UNWARP_FENCE(gm, global, 4)
UNWARP_FENCE(lm_sm, local_shared, 3)
UNWARP_FENCE(lm_gm, local_global, 5)
UNWARP_FENCE(sm_gm, shared_global, 6)
UNWARP_FENCE(lm_sm_gm, local_shared_global, 7)

#undef UNWARP_FENCE

// No barrier reaches beyond one cluster.
UNWARP_XPU_CALL void sync_all() UNWARP_XPU_BODY(unwarp_xpu_cluster_barrier())
UNWARP_XPU_CALL void sync_cluster() UNWARP_XPU_BODY(sync_all())
UNWARP_XPU_CALL void sync_group(int groups) UNWARP_XPU_BODY(unwarp_xpu_barrier(groups))
UNWARP_XPU_CALL void sync_group_mask(int groups) UNWARP_XPU_BODY(unwarp_xpu_barrier(groups))
UNWARP_XPU_CALL void sync_local() UNWARP_XPU_BODY(sync_group(1 << core_id() % unwarp::xpu::groups_per_cluster))

#endif
