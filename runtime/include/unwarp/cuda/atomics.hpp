// Atomics and fences. `unwarp::exclusive` has the same atomics without locking, for memory that
// only one OS thread can reach, such as a block's shared memory.
#ifndef UNWARP_CUDA_ATOMICS_HPP
#define UNWARP_CUDA_ATOMICS_HPP

#include "../fibers.h"

namespace unwarp::detail {

// A thread that keeps coming here may be spinning until another fiber of its block acts.
inline void yield_now_and_then() {
  if (__builtin_expect(--unwarp_spin_budget < 0, 0)) unwarp_yield();
}

// CUDA's atomics are relaxed, but many of its hand-made locks lack fences and work all the same.
constexpr int atomic_order = __ATOMIC_ACQ_REL;

template <class Value, class Update>
Value update_atomically(Value* address, Update update) {
  Value old, next;
  __atomic_load(address, &old, __ATOMIC_ACQUIRE);
  do {
    next = update(old);
    // Most calls of atomicMin and atomicMax change nothing, and need not own the cache line.
    if (__builtin_memcmp(&old, &next, sizeof old) == 0) break;
  } while (!__atomic_compare_exchange(address, &old, &next, true, atomic_order, __ATOMIC_ACQUIRE));
  return old;
}

template <class Value>
Value exchange_atomically(Value* address, Value value) {
  Value old;
  __atomic_exchange(address, &value, &old, atomic_order);
  return old;
}

template <class Value>
Value compare_and_swap(Value* address, Value expected, Value value) {
  __atomic_compare_exchange_n(address, &expected, value, false, atomic_order, __ATOMIC_ACQUIRE);
  return expected;
}

}  // namespace unwarp::detail

#define UNWARP_UNPARENTHESISED(...) __VA_ARGS__

// `next` is the new value in terms of `old`, and `locked` does the whole update indivisibly.
#define UNWARP_ONE_ATOMIC(Value, name, operands, next, locked) \
  inline Value name(Value* address, UNWARP_UNPARENTHESISED operands) { \
    ::unwarp::detail::yield_now_and_then(); \
    return locked; \
  } \
  namespace unwarp::exclusive { \
  inline Value name(Value* address, UNWARP_UNPARENTHESISED operands) { \
    const Value old = *address; \
    *address = static_cast<Value>(next); \
    return old; \
  } \
  }

#define UNWARP_ATOMIC(Value, name, operands, next, locked) \
  UNWARP_ONE_ATOMIC(Value, name, operands, next, locked) \
  UNWARP_ONE_ATOMIC(Value, name##_block, operands, next, locked) \
  UNWARP_ONE_ATOMIC(Value, name##_system, operands, next, locked)

// `0ull +` makes signed values wrap.
#define UNWARP_NATIVE_ATOMIC(Value, name, operation, builtin) \
  UNWARP_ATOMIC(Value, name, (Value value), (0ull + old) operation value, \
                builtin(address, value, ::unwarp::detail::atomic_order))

#define UNWARP_LOOPING_ATOMIC(Value, name, next) \
  UNWARP_ATOMIC(Value, name, (Value value), next, \
                ::unwarp::detail::update_atomically(address, [value](Value old) { return next; }))

#define UNWARP_EXCHANGE(Value) \
  UNWARP_ATOMIC(Value, atomicExch, (Value value), value, \
                ::unwarp::detail::exchange_atomically(address, value))

#define UNWARP_COMPARE_AND_SWAP(Value) \
  UNWARP_ATOMIC(Value, atomicCAS, (Value expected, Value value), old == expected ? value : old, \
                ::unwarp::detail::compare_and_swap(address, expected, value))

#define UNWARP_BITS_AND_BOUNDS(Value) \
  UNWARP_NATIVE_ATOMIC(Value, atomicAnd, &, __atomic_fetch_and) \
  UNWARP_NATIVE_ATOMIC(Value, atomicOr, |, __atomic_fetch_or) \
  UNWARP_NATIVE_ATOMIC(Value, atomicXor, ^, __atomic_fetch_xor) \
  UNWARP_LOOPING_ATOMIC(Value, atomicMin, value < old ? value : old) \
  UNWARP_LOOPING_ATOMIC(Value, atomicMax, value > old ? value : old)

// Exactly CUDA's overloads, because programs define the missing ones for themselves.
UNWARP_NATIVE_ATOMIC(int, atomicAdd, +, __atomic_fetch_add)
UNWARP_NATIVE_ATOMIC(unsigned, atomicAdd, +, __atomic_fetch_add)
UNWARP_NATIVE_ATOMIC(unsigned long long, atomicAdd, +, __atomic_fetch_add)
UNWARP_LOOPING_ATOMIC(float, atomicAdd, old + value)
UNWARP_LOOPING_ATOMIC(double, atomicAdd, old + value)
UNWARP_NATIVE_ATOMIC(int, atomicSub, -, __atomic_fetch_sub)
UNWARP_NATIVE_ATOMIC(unsigned, atomicSub, -, __atomic_fetch_sub)
UNWARP_LOOPING_ATOMIC(unsigned, atomicInc, old >= value ? 0 : old + 1)
UNWARP_LOOPING_ATOMIC(unsigned, atomicDec, old == 0 || old > value ? value : old - 1)
UNWARP_BITS_AND_BOUNDS(int)
UNWARP_BITS_AND_BOUNDS(unsigned)
UNWARP_BITS_AND_BOUNDS(long long)
UNWARP_BITS_AND_BOUNDS(unsigned long long)
UNWARP_EXCHANGE(int)
UNWARP_EXCHANGE(unsigned)
UNWARP_EXCHANGE(unsigned long long)
UNWARP_EXCHANGE(float)
UNWARP_COMPARE_AND_SWAP(unsigned short)
UNWARP_COMPARE_AND_SWAP(int)
UNWARP_COMPARE_AND_SWAP(unsigned)
UNWARP_COMPARE_AND_SWAP(unsigned long long)

#undef UNWARP_BITS_AND_BOUNDS
#undef UNWARP_COMPARE_AND_SWAP
#undef UNWARP_EXCHANGE
#undef UNWARP_LOOPING_ATOMIC
#undef UNWARP_NATIVE_ATOMIC
#undef UNWARP_ATOMIC
#undef UNWARP_ONE_ATOMIC
#undef UNWARP_UNPARENTHESISED

// A block runs on one OS thread, so only the compiler could reorder its accesses.
inline void __threadfence_block() {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  ::unwarp::detail::yield_now_and_then();
}

inline void __threadfence() {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  ::unwarp::detail::yield_now_and_then();
}

inline void __threadfence_system() { __threadfence(); }

#endif
