// How each of the program's files names its kernels and device variables to the agent.
//
// This comes before the user's text, so it includes nothing and defines no macro but its guard.
#ifndef UNWARP_TOOLS_GPU_TABLE_HPP
#define UNWARP_TOOLS_GPU_TABLE_HPP

namespace unwarp::tools {

using Size = decltype(sizeof 0);

struct NamedKernel {
  const char* key;
  const void* stub;
  const Size* parameter_sizes;
  Size parameter_count;
};

struct NamedVariable {
  const char* key;
  // Naming a __managed__ variable starts CUDA, so that has to wait until the program has.
  const void* (*symbol)();
  Size bytes;
  bool is_const;
};

void publish(const NamedKernel& kernel);
void publish(const NamedVariable& variable);

template <class... Parameters>
void publish_kernel(const char* key, void (*stub)(Parameters...)) {
  static const Size sizes[] = {sizeof(Parameters)..., 0};
  publish(NamedKernel{key, reinterpret_cast<const void*>(stub), sizes, sizeof...(Parameters)});
}

template <class Reference>
inline constexpr bool refers_to_const = false;
template <class Type>
inline constexpr bool refers_to_const<const Type&> = true;

template <class Variable>
const void* symbol_of(Variable& variable) {
  return &const_cast<const char&>(reinterpret_cast<const volatile char&>(variable));
}

template <class Reference>
void publish_variable(const char* key, const void* (*symbol)()) {
  publish(NamedVariable{key, symbol, sizeof(Reference), refers_to_const<Reference>});
}

}  // namespace unwarp::tools

#endif
