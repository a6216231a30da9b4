// min and max for any type, and for the mixtures that have no overload of their own.
#ifndef UNWARP_CLUSTER_MATH_H
#define UNWARP_CLUSTER_MATH_H

#include <type_traits>

#include "xtdk_math.h"

template <class Value>
Value(min)(Value left, Value right) {
  return right < left ? right : left;
}

template <class Value>
Value(max)(Value left, Value right) {
  return left < right ? right : left;
}

namespace unwarp::xpu {

// On the device such operands become ints. This keeps their signs too, and loses no bits.
template <class Left, class Right>
using MixedInteger =
    std::enable_if_t<std::is_integral_v<Left> && std::is_integral_v<Right> &&
                         !std::is_same_v<Left, Right>,
                     std::conditional_t<sizeof(Left) <= 4 && sizeof(Right) <= 4, int, int64_t>>;

}  // namespace unwarp::xpu

// The first parameter keeps these out of calls such as min<int64_t>(a, b).
template <int = 0, class Left, class Right, class Common = unwarp::xpu::MixedInteger<Left, Right>>
Common(min)(Left left, Right right) {
  return (min<Common>)(left, right);
}

template <int = 0, class Left, class Right, class Common = unwarp::xpu::MixedInteger<Left, Right>>
Common(max)(Left left, Right right) {
  return (max<Common>)(left, right);
}

#endif
