// Sends the launches of kernels that were written for the XPU to the emulator. They pass through
// the runtime like any other launch, so `unwarp check` and Python see them.
//
//   void k(float* x) { if (!unwarp_xpu_on_core()) return ::unwarp::xpu::hand_over(k, x); ... }
//   UNWARP_REGISTER_KERNELS { ::unwarp::xpu::bind_native<k>("k", "x"); }
#ifndef UNWARP_XPU_NATIVE_HPP
#define UNWARP_XPU_NATIVE_HPP

#include "../xpu/emulator.h"
#include "unwarp/launch.hpp"
#include "unwarp/observer.h"
#include "xpu_launch.hpp"

#ifdef UNWARP_IN_PYTHON
#include "unwarp/scratchpad/mirrors.hpp"
#include "unwarp/xpu/device.hpp"
#endif

namespace unwarp::xpu {
namespace native {

#ifdef UNWARP_XPU_STRICT
constexpr bool is_strict = true;
#else
constexpr bool is_strict = false;
#endif

#ifdef UNWARP_IN_PYTHON
constexpr bool raises = true;

// NumPy's arrays lie in the host's memory.
struct Memory : scratchpad::Mirrors {
  Memory() : Mirrors(device()) {}
};
#else
constexpr bool raises = false;

// A host pointer stays one, for the emulator to report.
struct Memory {
  template <class Pointer>
  Pointer on_device(Pointer pointer) {
    return pointer;
  }
  void copy_back() {}
};
#endif

template <class Param>
Param argument(const void* bytes, Memory& memory) {
  const Param& value = *static_cast<const Param*>(bytes);
  if constexpr (std::is_pointer_v<Param>) {
    return memory.on_device(value);
  } else {
    return value;
  }
}

template <class Param>
const void* address_in(const Param& value) {
  if constexpr (std::is_pointer_v<Param>) {
    return (const void*)value;
  } else {
    return nullptr;
  }
}

template <auto kernel, class Pointer = decltype(kernel)>
struct Kernel;

template <auto kernel, class... Params>
struct Kernel<kernel, void (*)(Params...)> {
  static constexpr size_t count = sizeof...(Params);
  // The extra elements keep the arrays from being empty.
  static constexpr size_t sizes[] = {sizeof(Params)..., 0};
  static inline const char* names[count + 1];

  static void emulate_with(const unwarp_launch& launch, Params... values) {
    const char* const* name = names;
    const NamedBuffer buffers[] = {{*name++, address_in(values)}..., {}};
    const Description description = {descriptor.name, buffers, count, is_strict, raises, true};
    if (Launch* written = Launch::innermost) {
      written->status = emulate(description, kernel, written->clusters, written->cores,
                                written->stream, values...);
    } else {
      emulate(description, kernel, launch.grid.x, launch.block.x, nullptr, values...);
    }
  }

  template <size_t... positions>
  static void run_unpacked(const unwarp_launch& launch, std::index_sequence<positions...>) {
    Memory memory;
    emulate_with(launch, argument<Params>(launch.arguments[positions], memory)...);
    memory.copy_back();
  }

  static void run_grid(const unwarp_launch* launch) {
    if (launch->grid.y * launch->grid.z * launch->block.y * launch->block.z != 1)
      return unwarp_report_failure("clusters and cores are counted in one dimension");
    run_unpacked(*launch, std::index_sequence_for<Params...>());
  }

  static inline unwarp_kernel descriptor = {nullptr, nullptr, count, sizes, 0, 1024, {}, run_grid};
};

}  // namespace native

// The arguments are copies, so that on a core the kernel's own can stay in registers.
template <class... Params>
__attribute__((noinline)) void hand_over(detail::Stub<Params...> stub, Params... arguments) {
  ::unwarp::launch(stub, arguments...);
}

// The names are for the emulator's reports.
template <auto kernel, class... Names>
void bind_native(const char* name, Names... parameters) {
  using Kernel = native::Kernel<kernel>;
  [[maybe_unused]] const char** slot = Kernel::names;
  ((*slot++ = parameters), ...);
  Kernel::descriptor.name = name;
  ::unwarp::bind(kernel, Kernel::descriptor);
}

}  // namespace unwarp::xpu

#endif
