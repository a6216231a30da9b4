// The library layer's types and type traits.
#ifndef UNWARP_CLUSTER_TYPE_H
#define UNWARP_CLUSTER_TYPE_H

#include <type_traits>

#include "xtdk_bf16.h"
#include "xtdk_fp16.h"

namespace xpu_std {

using std::conditional;
using std::enable_if;
using std::false_type;
using std::integral_constant;
using std::is_same;
using std::remove_const;
using std::remove_cv;
using std::true_type;

}  // namespace xpu_std

#endif
