// The first header of a ported file in the XPU's dialect, in place of CUDA's.
#ifndef UNWARP_XPU_DIALECT_HPP
#define UNWARP_XPU_DIALECT_HPP

#include <stdint.h>

#include "../xpu/kernel/xtdk_machine.h"
#include "../xpu/kernel/xtdk_qualifiers.h"
#include "unwarp/cuda/faults.hpp"
#include "unwarp/device_lambda.hpp"
#include "xpu_launch.hpp"

// Vectors pass between functions that are all built alike.
#pragma GCC diagnostic ignored "-Wpsabi"

namespace unwarp::xpu {

// What a load leaves in a register, whatever the type of the variable that stands for it.
class Loaded {
 public:
  explicit Loaded(int32_t bits) : bits_(bits) {}
  template <class Result>
  operator Result() const {
    if constexpr (std::is_floating_point_v<Result>) {
      return __builtin_bit_cast(Result, bits_);
    } else {
      return static_cast<Result>(bits_);
    }
  }

 private:
  int32_t bits_;
};

// The two instructions that kernels write as assembly. The store gives 0 if it took place.
UNWARP_XPU_CALL Loaded loada(_shared_ptr_ const volatile void* word)
    UNWARP_XPU_BODY(return Loaded(unwarp_xpu_load_linked(word)))

        template <class Word>
        UNWARP_XPU_CALL int storea(Word value, _shared_ptr_ volatile void* word)
            UNWARP_XPU_BODY(return unwarp_xpu_store_conditional(word, __builtin_bit_cast(uint32_t,
                                                                                         value)))

}  // namespace unwarp::xpu

#if defined(UNWARP_CHECKING_SPACES)

namespace unwarp::xpu {

template <class Value>
Value in_kernel(Value parameter);
template <class Pointee>
_global_ptr_ Pointee* in_kernel(Pointee* parameter);
template <class Pointee>
_global_ptr_ Pointee* in_kernel(_global_ptr_ Pointee* parameter);

}  // namespace unwarp::xpu

// Hides a kernel's parameter behind a variable that is the same but for its address space.
#define UNWARP_POINTS_TO_GLOBAL(parameter) \
  decltype(::unwarp::xpu::in_kernel(parameter)) parameter = parameter

#elif defined(UNWARP_XPU)

#include "xpu_native.hpp"

#define UNWARP_GROUP_SHARED(Type, name) \
  __shared__ Type name;                 \
  UNWARP_WATCH_GROUP(name)

#else

namespace unwarp::xpu {

template <class Type>
struct alignas(vector_bytes) OfGroup {
  Type value;
};

}  // namespace unwarp::xpu

#define UNWARP_GROUP_SHARED(Type, name)                                                       \
  __shared__::unwarp::xpu::OfGroup<Type> name##_of_groups[::unwarp::xpu::groups_per_cluster]; \
  Type& name = name##_of_groups[threadIdx.x % ::unwarp::xpu::groups_per_cluster].value

#endif

#endif
