// What -fsanitize=thread, -fsanitize-coverage=trace-pc and UNWARP_WATCH make device code call.
// The compiler's own library is not used. Host code may share a unit with device code.
#include "core.hpp"

namespace unwarp::emulation {
namespace {

// The devices have 32-bit words, so a wider scalar needs no more.
constexpr size_t alignment_of(size_t bytes) { return bytes < 4 ? bytes : 4; }

// The compiler moves a whole vector as a range of this size.
constexpr size_t vector_bytes = 64;

__attribute__((noinline)) void check(Core& core, Site site, uintptr_t address, size_t bytes,
                                     bool is_write, bool synchronises, size_t alignment) {
  core.site = site;
  core.check({{address, bytes}, is_write, synchronises, alignment});
}

void on_access(Site site, const volatile void* pointer, size_t bytes, bool is_write,
               bool synchronises, size_t alignment) {
  Core* core = current_core;
  if (!core || !bytes) return;
  Counts& counts = core->counts;
  if (bytes != vector_bytes) ++(is_write ? counts.scalar_stores : counts.scalar_loads);
  check(*core, site, address_of(pointer), bytes, is_write, synchronises, alignment);
}

template <class Word, bool is_write>
__attribute__((always_inline)) inline void on_word(Site site, uintptr_t address) {
  Core* core = current_core;
  if (!core) return;
  ++(is_write ? core->counts.scalar_stores : core->counts.scalar_loads);
  constexpr size_t alignment = alignment_of(sizeof(Word));
  if (core->local.contains({address, sizeof(Word)}) && address % alignment == 0 &&
      (is_write ? core->marks.try_store<Word>(address) : core->marks.try_load<Word>(address)))
    return;
  check(*core, site, address, sizeof(Word), is_write, false, alignment);
}

template <class Word>
void on_atomic(Site site, const volatile Word* word, bool is_write) {
  on_access(site, word, sizeof(Word), is_write, true, alignment_of(sizeof(Word)));
}

}  // namespace

#define UNWARP_WORD_HOOKS(bytes, Word)                        \
  void __tsan_read##bytes(void* address) {                    \
    on_word<Word, false>(UNWARP_CALLER, address_of(address)); \
  }                                                           \
  void __tsan_write##bytes(void* address) {                   \
    on_word<Word, true>(UNWARP_CALLER, address_of(address));  \
  }

#define UNWARP_ACCESS_HOOKS(kind, bytes, synchronises, alignment)             \
  void __tsan_##kind##read##bytes(void* address) {                            \
    on_access(UNWARP_CALLER, address, bytes, false, synchronises, alignment); \
  }                                                                           \
  void __tsan_##kind##write##bytes(void* address) {                           \
    on_access(UNWARP_CALLER, address, bytes, true, synchronises, alignment);  \
  }

#define UNWARP_RARE_HOOKS(bytes)                                   \
  UNWARP_ACCESS_HOOKS(volatile_, bytes, true, alignment_of(bytes)) \
  UNWARP_ACCESS_HOOKS(unaligned_, bytes, false, 1)                 \
  UNWARP_ACCESS_HOOKS(unaligned_volatile_, bytes, true, 1)

#define UNWARP_UPDATE_HOOK(bits, Word, name, builtin)                       \
  Word __tsan_atomic##bits##_##name(volatile Word* word, Word value, int) { \
    on_atomic(UNWARP_CALLER, word, true);                                   \
    return builtin(word, value, __ATOMIC_SEQ_CST);                          \
  }

#define UNWARP_SWAP_HOOK(bits, Word, strength)                                               \
  int __tsan_atomic##bits##_compare_exchange_##strength(volatile Word* word, Word* expected, \
                                                        Word value, int, int) {              \
    on_atomic(UNWARP_CALLER, word, true);                                                    \
    return __atomic_compare_exchange_n(word, expected, value, false, __ATOMIC_SEQ_CST,       \
                                       __ATOMIC_SEQ_CST);                                    \
  }

#define UNWARP_ATOMIC_HOOKS(bits, Word)                                                           \
  UNWARP_UPDATE_HOOK(bits, Word, exchange, __atomic_exchange_n)                                   \
  UNWARP_UPDATE_HOOK(bits, Word, fetch_add, __atomic_fetch_add)                                   \
  UNWARP_UPDATE_HOOK(bits, Word, fetch_sub, __atomic_fetch_sub)                                   \
  UNWARP_UPDATE_HOOK(bits, Word, fetch_and, __atomic_fetch_and)                                   \
  UNWARP_UPDATE_HOOK(bits, Word, fetch_or, __atomic_fetch_or)                                     \
  UNWARP_UPDATE_HOOK(bits, Word, fetch_xor, __atomic_fetch_xor)                                   \
  UNWARP_UPDATE_HOOK(bits, Word, fetch_nand, __atomic_fetch_nand)                                 \
  UNWARP_SWAP_HOOK(bits, Word, strong)                                                            \
  UNWARP_SWAP_HOOK(bits, Word, weak)                                                              \
  Word __tsan_atomic##bits##_compare_exchange_val(volatile Word* word, Word expected, Word value, \
                                                  int, int) {                                     \
    on_atomic(UNWARP_CALLER, word, true);                                                         \
    return __sync_val_compare_and_swap(word, expected, value);                                    \
  }                                                                                               \
  Word __tsan_atomic##bits##_load(const volatile Word* word, int) {                               \
    on_atomic(UNWARP_CALLER, word, false);                                                        \
    return __atomic_load_n(word, __ATOMIC_SEQ_CST);                                               \
  }                                                                                               \
  void __tsan_atomic##bits##_store(volatile Word* word, Word value, int) {                        \
    on_atomic(UNWARP_CALLER, word, true);                                                         \
    __atomic_store_n(word, value, __ATOMIC_SEQ_CST);                                              \
  }

extern "C" {

UNWARP_WORD_HOOKS(1, uint8_t)
UNWARP_WORD_HOOKS(2, uint16_t)
UNWARP_WORD_HOOKS(4, uint32_t)
UNWARP_WORD_HOOKS(8, uint64_t)
UNWARP_ACCESS_HOOKS(, 16, false, 4)
UNWARP_RARE_HOOKS(1)
UNWARP_RARE_HOOKS(2)
UNWARP_RARE_HOOKS(4)
UNWARP_RARE_HOOKS(8)
UNWARP_RARE_HOOKS(16)
UNWARP_ATOMIC_HOOKS(8, uint8_t)
UNWARP_ATOMIC_HOOKS(16, uint16_t)
UNWARP_ATOMIC_HOOKS(32, uint32_t)
UNWARP_ATOMIC_HOOKS(64, uint64_t)

void __tsan_read_range(void* start, size_t bytes) {
  on_access(UNWARP_CALLER, start, bytes, false, false, 1);
}
void __tsan_write_range(void* start, size_t bytes) {
  on_access(UNWARP_CALLER, start, bytes, true, false, 1);
}
void __tsan_vptr_read(void* address) {
  on_word<uintptr_t, false>(UNWARP_CALLER, address_of(address));
}
void __tsan_vptr_update(void* address, void*) {
  on_word<uintptr_t, true>(UNWARP_CALLER, address_of(address));
}

// Clang calls these three from version 15.
void* __tsan_memmove(void* target, const void* source, size_t bytes) {
  on_access(UNWARP_CALLER, source, bytes, false, false, 1);
  on_access(UNWARP_CALLER, target, bytes, true, false, 1);
  return std::memmove(target, source, bytes);
}

__attribute__((alias("__tsan_memmove"))) void* __tsan_memcpy(void*, const void*, size_t);

void* __tsan_memset(void* target, int value, size_t bytes) {
  on_access(UNWARP_CALLER, target, bytes, true, false, 1);
  return std::memset(target, value, bytes);
}

void __tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int) {}
void __tsan_init() {}
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}
void __tsan_ignore_thread_begin() {}
void __tsan_ignore_thread_end() {}

void __sanitizer_cov_trace_pc() {
  Core* core = current_core;
  if (!core || !core->costs) return;
  const BlockCost cost = core->costs->at(UNWARP_CALLER);
  Counts& counts = core->counts;
  counts.scalar_float_operations += cost.float_operations;
  counts.scalar_integer_operations += cost.integer_operations;
  counts.divisions += cost.divisions;
  counts.math_calls += cost.math_calls;
  counts.packed_floats += cost.packed_floats;
  counts.packed_doubles += cost.packed_doubles;
  counts.packed_integers += cost.packed_integers;
}

int unwarp_watch(void* start, size_t bytes, const char* name, int is_for_group) {
  Core* core = current_core;
  if (!core) return 0;
  core->site = UNWARP_CALLER;
  return core->begin_watch({{address_of(start), bytes}, name, core->site, is_for_group != 0});
}

void unwarp_unwatch(const int* token) {
  if (current_core) current_core->end_watch(*token);
}
}

}  // namespace unwarp::emulation
