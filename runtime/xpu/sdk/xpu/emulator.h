// Launches a kernel on the emulator: what `kernel<<<clusters, cores, stream>>>(...)` becomes.
#ifndef UNWARP_XPU_EMULATOR_H
#define UNWARP_XPU_EMULATOR_H

#include <stddef.h>

#include <type_traits>
#include <utility>

#include "runtime.h"
#include "unwarp/emulation.h"

namespace unwarp::xpu {

// Faults name an allocation after the parameter that points into it.
struct NamedBuffer {
  const char* name;
  const void* address;
};

struct Description {
  const char* name;
  const NamedBuffer* buffers;
  size_t buffer_count;
  bool is_strict;  // What shipped kernels get away with is an error, not a warning.
  bool raises;     // A fault goes to unwarp_report_failure, and the launch gives XPUERR_KEXCEPTION.
  // Its cores may count on running at the same time, which those of a ported kernel never do.
  bool is_hand_written = false;
};

// A kernel with its type erased. Arguments lie in order, each at a multiple of four bytes.
struct Function {
  void (*kernel)();
  void (*call)(void (*kernel)(), const char* arguments);
  size_t argument_bytes;
};

}  // namespace unwarp::xpu

extern "C" {
// Runs to the end before it returns. Each core gets its own copy of the arguments.
int unwarp_xpu_launch(const unwarp::xpu::Description* description,
                      const unwarp::xpu::Function* function, int clusters, int cores,
                      XPUStream stream, const char* arguments);
// A lasting handle for xpu_launch_async. The description's buffers are not kept.
XPUFunc unwarp_xpu_function(const unwarp::xpu::Description* description,
                            const unwarp::xpu::Function* function);
// Whether the caller is device code.
int unwarp_xpu_on_core(void);
}

namespace unwarp::xpu {
namespace uncounted {

template <class... Parameters>
constexpr size_t offset_of(size_t position) {
  const size_t sizes[] = {sizeof(Parameters)..., 0};
  size_t offset = 0;
  for (size_t earlier = 0; earlier < position; ++earlier) offset += (sizes[earlier] + 3) / 4 * 4;
  return offset;
}

template <class Parameter, size_t offset>
UNWARP_UNCOUNTED Parameter argument(const char* arguments) {
  alignas(Parameter) char aligned[sizeof(Parameter)];
  __builtin_memcpy(aligned, arguments + offset, sizeof aligned);
  return *reinterpret_cast<Parameter*>(aligned);
}

template <class Positions, class... Parameters>
struct Signature;

template <size_t... positions, class... Parameters>
struct Signature<std::index_sequence<positions...>, Parameters...> {
  static constexpr size_t bytes = offset_of<Parameters...>(sizeof...(Parameters));

  static void pack([[maybe_unused]] char* arguments, const Parameters&... values) {
    (__builtin_memcpy(arguments + offset_of<Parameters...>(positions), __builtin_addressof(values),
                      sizeof values),
     ...);
  }

  UNWARP_UNCOUNTED static void call(void (*kernel)(), [[maybe_unused]] const char* arguments) {
    reinterpret_cast<void (*)(Parameters...)>(kernel)(
        argument<Parameters, offset_of<Parameters...>(positions)>(arguments)...);
  }

  static Function erase(void (*kernel)(Parameters...)) {
    return {reinterpret_cast<void (*)()>(kernel), call, bytes};
  }
};

template <class... Parameters>
using SignatureOf = Signature<std::index_sequence_for<Parameters...>, Parameters...>;

// A launch takes NULL or 0 for a pointer, and forwarding has made them integers.
template <class Parameter, class Argument>
Parameter converted(Argument&& argument) {
  if constexpr (std::is_pointer_v<Parameter> &&
                std::is_integral_v<std::remove_reference_t<Argument>>)
    return reinterpret_cast<Parameter>(static_cast<size_t>(argument));
  else
    return std::forward<Argument>(argument);
}

}  // namespace uncounted

template <class... Parameters, class... Arguments>
int emulate(const Description& description, void (*kernel)(Parameters...), int clusters, int cores,
            XPUStream stream, Arguments&&... arguments) {
  static_assert(sizeof...(Parameters) == sizeof...(Arguments),
                "a launch needs one argument for each parameter");
  using Signature = uncounted::SignatureOf<Parameters...>;
  char packed[Signature::bytes + 1] = {};
  Signature::pack(packed, uncounted::converted<Parameters>(std::forward<Arguments>(arguments))...);
  const Function function = Signature::erase(kernel);
  return unwarp_xpu_launch(&description, &function, clusters, cores, stream, packed);
}

template <class... Parameters>
XPUFunc function_of(const Description& description, void (*kernel)(Parameters...)) {
  const Function function = uncounted::SignatureOf<Parameters...>::erase(kernel);
  return unwarp_xpu_function(&description, &function);
}

}  // namespace unwarp::xpu

#endif
