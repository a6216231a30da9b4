// Switching between stacks on one OS thread.
#ifndef UNWARP_SRC_CONTEXT_HPP
#define UNWARP_SRC_CONTEXT_HPP

#include <cstddef>

// ucontext makes a system call at each switch, so it is only the last resort.
#if !defined(__ELF__) || !(defined(__x86_64__) || defined(__aarch64__))
#define UNWARP_USE_UCONTEXT 1
#endif

#ifdef UNWARP_USE_UCONTEXT
#include <ucontext.h>
#else
extern "C" __attribute__((visibility("hidden"))) void unwarp_switch_stack(void** save, void* load);
#endif

namespace unwarp::runtime {

class Context {
 public:
  // Makes the first switch to this context call `entry`, which must not return.
  void prepare(char* stack, size_t stack_bytes, void (*entry)());

  // Saves the running code in this context, and continues `next`.
  void switch_to(Context& next) {
#ifdef UNWARP_USE_UCONTEXT
    swapcontext(&state_, &next.state_);
#else
    unwarp_switch_stack(&stack_pointer_, next.stack_pointer_);
#endif
  }

  // The same for other libraries, from which the assembly is hidden.
  void switch_from_library(Context& next);

 private:
#ifdef UNWARP_USE_UCONTEXT
  ucontext_t state_;
#else
  void* stack_pointer_;
#endif
};

}  // namespace unwarp::runtime

#endif
