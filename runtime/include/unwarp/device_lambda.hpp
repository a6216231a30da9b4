// Names for device lambdas, and for the kernel instances that take them.
//
// A closure type cannot be spelled at the end of a file, where kernels are bound. So each lambda
// is wrapped in a type that carries a site, which can.
#ifndef UNWARP_DEVICE_LAMBDA_HPP
#define UNWARP_DEVICE_LAMBDA_HPP

#include "launch.hpp"

namespace unwarp {

// A template's value argument as a type, the same one however the value is spelled.
template <auto Value>
using Constant = std::integral_constant<long long, static_cast<long long>(Value)>;

template <int Number, class... Context>
struct LambdaSite {};

template <class Site, class Closure>
struct DeviceLambda : Closure {};

template <class Site, class Closure>
constexpr DeviceLambda<Site, Closure> device_lambda(Closure closure) {
  return {static_cast<Closure&&>(closure)};
}

namespace detail {

template <class Argument>
struct Nameable {
  using Type = Argument;
};
template <class Site, class Closure>
struct Nameable<DeviceLambda<Site, Closure>> {
  using Type = Site;
};
template <class Site, class Closure>
struct Nameable<const DeviceLambda<Site, Closure>> {
  using Type = const Site;
};

// Private to the file, as two files may give one number to different kernels, and writable, so
// that the linker cannot merge two keys.
template <int Number, class... Arguments>
static InstanceKey instance_key;

}  // namespace detail

// The registry key for the instance of kernel template `Number` with these template arguments.
template <int Number, class... Arguments>
static constexpr InstanceKey& instance =
    detail::instance_key<Number, typename detail::Nameable<Arguments>::Type...>;

}  // namespace unwarp

#endif
