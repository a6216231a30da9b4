#include "context.hpp"

#include <cstdint>

namespace unwarp::runtime {

void Context::switch_from_library(Context& next) { switch_to(next); }

#ifdef UNWARP_USE_UCONTEXT

void Context::prepare(char* stack, size_t stack_bytes, void (*entry)()) {
  getcontext(&state_);
  state_.uc_stack.ss_sp = stack;
  state_.uc_stack.ss_size = stack_bytes;
  state_.uc_link = nullptr;
  makecontext(&state_, entry, 0);
}

#elif defined(__x86_64__)

__asm__(R"(
  .pushsection .text
  .globl unwarp_switch_stack
  .hidden unwarp_switch_stack
  .type unwarp_switch_stack, @function
  .p2align 4
unwarp_switch_stack:
  pushq %rbp
  pushq %rbx
  pushq %r12
  pushq %r13
  pushq %r14
  pushq %r15
  movq %rsp, (%rdi)
  movq %rsi, %rsp
  popq %r15
  popq %r14
  popq %r13
  popq %r12
  popq %rbx
  popq %rbp
  ret
  .size unwarp_switch_stack, . - unwarp_switch_stack
  .popsection
)");

void Context::prepare(char* stack, size_t stack_bytes, void (*entry)()) {
  // Six registers, where to go, and a null return address that ends a debugger's backtrace.
  uintptr_t* frame = reinterpret_cast<uintptr_t*>(stack + stack_bytes) - 8;
  frame[5] = 0;  // rbp
  frame[6] = reinterpret_cast<uintptr_t>(entry);
  frame[7] = 0;
  stack_pointer_ = frame;
}

#else

// A fresh context starts in unwarp_enter_stack, which ends backtraces and calls x19.
__asm__(R"(
  .pushsection .text
  .globl unwarp_switch_stack, unwarp_enter_stack
  .hidden unwarp_switch_stack, unwarp_enter_stack
  .type unwarp_switch_stack, %function
  .type unwarp_enter_stack, %function
  .p2align 4
unwarp_switch_stack:
  sub sp, sp, #160
  stp x19, x20, [sp, #0]
  stp x21, x22, [sp, #16]
  stp x23, x24, [sp, #32]
  stp x25, x26, [sp, #48]
  stp x27, x28, [sp, #64]
  stp x29, x30, [sp, #80]
  stp d8, d9, [sp, #96]
  stp d10, d11, [sp, #112]
  stp d12, d13, [sp, #128]
  stp d14, d15, [sp, #144]
  mov x2, sp
  str x2, [x0]
  mov sp, x1
  ldp x19, x20, [sp, #0]
  ldp x21, x22, [sp, #16]
  ldp x23, x24, [sp, #32]
  ldp x25, x26, [sp, #48]
  ldp x27, x28, [sp, #64]
  ldp x29, x30, [sp, #80]
  ldp d8, d9, [sp, #96]
  ldp d10, d11, [sp, #112]
  ldp d12, d13, [sp, #128]
  ldp d14, d15, [sp, #144]
  add sp, sp, #160
  ret
  .size unwarp_switch_stack, . - unwarp_switch_stack
unwarp_enter_stack:
  mov x29, #0
  mov x30, #0
  mov x16, x19
  br x16
  .size unwarp_enter_stack, . - unwarp_enter_stack
  .popsection
)");

extern "C" __attribute__((visibility("hidden"))) void unwarp_enter_stack();

void Context::prepare(char* stack, size_t stack_bytes, void (*entry)()) {
  uintptr_t* frame = reinterpret_cast<uintptr_t*>(stack + stack_bytes) - 20;
  frame[0] = reinterpret_cast<uintptr_t>(entry);                // x19
  frame[11] = reinterpret_cast<uintptr_t>(unwarp_enter_stack);  // x30
  stack_pointer_ = frame;
}

#endif

}  // namespace unwarp::runtime
