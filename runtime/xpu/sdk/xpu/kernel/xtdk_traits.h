// The type traits that kernels use in place of the standard library's.
#ifndef UNWARP_XTDK_TRAITS_H
#define UNWARP_XTDK_TRAITS_H

#include <type_traits>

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
