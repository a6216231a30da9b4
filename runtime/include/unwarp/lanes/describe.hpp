// Builds the record through which the runtime launches a ported kernel.
#ifndef UNWARP_LANES_DESCRIBE_HPP
#define UNWARP_LANES_DESCRIBE_HPP

#include <cstddef>
#include <type_traits>
#include <utility>

#include "../abi.h"

namespace unwarp {
namespace lanes::detail {

template <auto Function, std::size_t ParameterCount, class Type = decltype(Function)>
struct KernelEntry;

template <auto Function, std::size_t ParameterCount, class... Parameters>
struct KernelEntry<Function, ParameterCount, void (*)(const unwarp_block&, Parameters...)> {
  static_assert(ParameterCount <= sizeof...(Parameters));

  // The variables that follow the launch's parameters may be arrays of unknown bound.
  template <std::size_t Index, class Parameter>
  static constexpr std::size_t size_of() {
    if constexpr (Index < ParameterCount) return sizeof(Parameter);
    return 0;
  }

  template <class Indices>
  struct Indexed;

  template <std::size_t... Index>
  struct Indexed<std::index_sequence<Index...>> {
    static constexpr std::size_t sizes[] = {size_of<Index, Parameters>()..., 0};

    static void run_block(const unwarp_block* block, void* const* arguments) {
#ifdef UNWARP_IN_PYTHON
      try {
        call(block, arguments);
      } catch (const char* diagnostic) {  // From `stop`.
        unwarp_report_failure(diagnostic);
      }
#else
      call(block, arguments);
#endif
    }

    static void call(const unwarp_block* block, [[maybe_unused]] void* const* arguments) {
      Function(*block, *static_cast<std::remove_reference_t<Parameters>*>(arguments[Index])...);
    }
  };

  using Thunk = Indexed<std::index_sequence_for<Parameters...>>;
};

}  // namespace lanes::detail

using Joining = unwarp_joining;

// `Function` takes the block, then the launch's parameters, then the __device__ and __constant__
// variables that it uses.
template <auto Function, std::size_t ParameterCount>
constexpr unwarp_kernel describe(const char* name, std::size_t static_shared_bytes,
                                 unsigned max_threads, Joining joining = {}) {
  using Thunk = typename lanes::detail::KernelEntry<Function, ParameterCount>::Thunk;
  return {name,        Thunk::run_block, ParameterCount, Thunk::sizes, static_shared_bytes,
          max_threads, joining,          nullptr};
}

}  // namespace unwarp

#endif
