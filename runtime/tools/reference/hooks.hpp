// The functions that -fsanitize=thread and -fsanitize-coverage=trace-pc make a kernel call. The
// compiler's own library is not used. One source includes this, after it has defined:
//
//   void check_access(Worker&, const Access&);
//   void check_atomic(Worker&, const Access&, uint64_t operand);   before it happens
//   void note_atomic(Worker&, const Access&, uint64_t old, uint64_t next);
//   void note_fence(Worker&, bool is_for_device);
#ifndef UNWARP_TOOLS_HOOKS_HPP
#define UNWARP_TOOLS_HOOKS_HPP

#include <type_traits>

#include "events.hpp"
#include "worker.hpp"

namespace unwarp::tools {

__attribute__((always_inline)) inline void on_access(const Access& access) {
  Worker* worker = current_worker;
  if (!worker || worker->is_on_own_stack(access.address)) return;
  worker->pace_access(access.address, access.site, access.is_volatile(), access.is_write());
  if (worker->is_checked()) check_access(*worker, access);
}

// Stores `update(old)`, and gives `old`. `operand` is what an exchange would store.
template <class Word, class Update>
Word on_atomic(volatile Word* word, uintptr_t site, Operation operation, Word operand,
               Update update) {
  const Access access = {reinterpret_cast<uintptr_t>(word), sizeof(Word), site, operation};
  Worker* worker = current_worker;
  if (worker && worker->is_on_own_stack(access.address)) worker = nullptr;
  if (worker) worker->pace_access(access.address, site, false, false);
  if (worker && worker->is_checked()) check_atomic(*worker, access, operand);
  Word old = __atomic_load_n(word, __ATOMIC_SEQ_CST), next;
  do next = update(old);
  while (next != old &&
         !__atomic_compare_exchange_n(word, &old, next, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
  if (worker && next != old) worker->note_change(access.address);
  if (worker && worker->is_checked()) note_atomic(*worker, access, old, next);
  return old;
}

template <class Word>
Word swap_if(volatile Word* word, uintptr_t site, Operation operation, Word expected, Word value) {
  return on_atomic(word, site, operation, value,
                   [=](Word old) { return old == expected ? value : old; });
}

inline void on_fence(bool is_for_device) {
  if (current_worker && current_worker->is_checked()) note_fence(*current_worker, is_for_device);
}

inline Position* current_position() {
  return current_worker ? current_worker->position() : nullptr;
}

#define UNWARP_ACCESS_HOOK(name, bytes, operation) \
  void __tsan_##name##bytes(uintptr_t address) { \
    on_access({address, bytes, UNWARP_SITE, Operation::operation, bytes == 16}); \
  } \
  __attribute__((alias("__tsan_" #name #bytes))) void __tsan_unaligned_##name##bytes(uintptr_t);

#define UNWARP_ACCESS_HOOKS(bytes) \
  UNWARP_ACCESS_HOOK(read, bytes, read) \
  UNWARP_ACCESS_HOOK(write, bytes, write) \
  UNWARP_ACCESS_HOOK(volatile_read, bytes, volatile_read) \
  UNWARP_ACCESS_HOOK(volatile_write, bytes, volatile_write)

#define UNWARP_ATOMIC_HOOK(bits, Word, name, operation, next) \
  Word __tsan_atomic##bits##_##name(volatile Word* word, Word value, int) { \
    return on_atomic(word, UNWARP_SITE, Operation::operation, value, \
                     [=]([[maybe_unused]] Word old) -> Word { return next; }); \
  }

// atomicCAS is the strong form. The weak one is how the runtime writes other atomics.
#define UNWARP_SWAP_HOOK(bits, Word, strength, operation) \
  int __tsan_atomic##bits##_compare_exchange_##strength(volatile Word* word, Word* expected, \
                                                        Word value, int, int) { \
    const Word wanted = *expected; \
    return (*expected = swap_if(word, UNWARP_SITE, Operation::operation, wanted, value)) == \
           wanted; \
  }

#define UNWARP_ATOMIC_HOOKS(bits, Word) \
  UNWARP_ATOMIC_HOOK(bits, Word, store, exchange, value) \
  UNWARP_ATOMIC_HOOK(bits, Word, exchange, exchange, value) \
  UNWARP_ATOMIC_HOOK(bits, Word, fetch_add, atomic, old + value) \
  UNWARP_ATOMIC_HOOK(bits, Word, fetch_sub, atomic, old - value) \
  UNWARP_ATOMIC_HOOK(bits, Word, fetch_and, atomic, old& value) \
  UNWARP_ATOMIC_HOOK(bits, Word, fetch_or, atomic, old | value) \
  UNWARP_ATOMIC_HOOK(bits, Word, fetch_xor, atomic, old ^ value) \
  UNWARP_SWAP_HOOK(bits, Word, strong, compare_and_swap) \
  UNWARP_SWAP_HOOK(bits, Word, weak, atomic) \
  Word __tsan_atomic##bits##_compare_exchange_val(volatile Word* word, Word expected, Word value, \
                                                  int, int) { \
    return swap_if(word, UNWARP_SITE, Operation::compare_and_swap, expected, value); \
  } \
  Word __tsan_atomic##bits##_load(volatile Word* word, int) { \
    return on_atomic(word, UNWARP_SITE, Operation::atomic, Word{}, [](Word old) { return old; }); \
  }

extern "C" {

UNWARP_ACCESS_HOOKS(1)
UNWARP_ACCESS_HOOKS(2)
UNWARP_ACCESS_HOOKS(4)
UNWARP_ACCESS_HOOKS(8)
UNWARP_ACCESS_HOOKS(16)
UNWARP_ATOMIC_HOOKS(8, uint8_t)
UNWARP_ATOMIC_HOOKS(16, uint16_t)
UNWARP_ATOMIC_HOOKS(32, uint32_t)
UNWARP_ATOMIC_HOOKS(64, uint64_t)

void __tsan_read_range(uintptr_t address, size_t bytes) {
  if (bytes) on_access({address, bytes, UNWARP_SITE, Operation::read, true});
}

void __tsan_write_range(uintptr_t address, size_t bytes) {
  if (bytes) on_access({address, bytes, UNWARP_SITE, Operation::write, true});
}

void __tsan_vptr_read(uintptr_t address) {
  on_access({address, sizeof address, UNWARP_SITE, Operation::read});
}

void __tsan_vptr_update(uintptr_t address, void*) {
  on_access({address, sizeof address, UNWARP_SITE, Operation::write});
}

void __tsan_atomic_signal_fence(int) { on_fence(false); }

void __tsan_atomic_thread_fence(int) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  on_fence(true);
}

void __tsan_init() {}

void __tsan_func_entry(uintptr_t call) {
  if (Position* position = current_position()) position->enter_function(call);
}

void __tsan_func_exit() {
  if (Position* position = current_position()) position->leave_function();
}

void __sanitizer_cov_trace_pc() {
  if (Position* position = current_position()) position->enter_basic_block(UNWARP_SITE);
}
}

#undef UNWARP_ATOMIC_HOOKS
#undef UNWARP_SWAP_HOOK
#undef UNWARP_ATOMIC_HOOK
#undef UNWARP_ACCESS_HOOKS
#undef UNWARP_ACCESS_HOOK

}  // namespace unwarp::tools

#endif
