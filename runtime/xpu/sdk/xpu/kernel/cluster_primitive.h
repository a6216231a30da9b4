// Conversions of whole arrays. They may work in place, and they end with a fence.
#ifndef UNWARP_CLUSTER_PRIMITIVE_H
#define UNWARP_CLUSTER_PRIMITIVE_H

#include <assert.h>

#include "cluster.h"
#include "cluster_partition.h"

namespace unwarp::xpu {

template <class Type>
constexpr bool is_real = std::is_same_v<Type, float> || is_half_width<Type>;

// The device's library works in whole blocks, and so runs past `length`. This stops there.
template <class From, class To>
void cast_elements(const From* source, To* target, int length) {
  if constexpr (std::is_same_v<From, To>) {
    for (int i = 0; source != target && i < length; ++i) target[i] = source[i];
  } else if constexpr (is_real<To> && (is_real<From> || std::is_same_v<From, int32_t>)) {
    for (int step = 0; step < length; ++step) {
      const int i = sizeof(To) > sizeof(From) ? length - 1 - step : step;
      target[i] = static_cast<float>(source[i]);
    }
  } else {
    // Templates instantiate such calls in branches that they never take.
    assert(!"what primitive_cast does with these types is not known");
  }
}

}  // namespace unwarp::xpu

#define UNWARP_CAST(name, Source, Target, fence)                                      \
  template <class From, class To>                                                     \
  UNWARP_XPU_CALL void name(Source const From* source, Target To* target, int length) \
      UNWARP_XPU_BODY(unwarp::xpu::cast_elements(source, target, length); fence())

UNWARP_CAST(primitive_cast, , , mfence_lm)
UNWARP_CAST(primitive_cast_sm, _shared_ptr_, _shared_ptr_, mfence_sm)
UNWARP_CAST(primitive_cast_gsm, _group_shared_ptr_, _group_shared_ptr_, mfence_lm)
UNWARP_CAST(primitive_cast_sm2lm, _shared_ptr_, , mfence_lm_sm)

#undef UNWARP_CAST

#endif
