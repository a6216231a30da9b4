// Loads and stores with cache hints, which are plain accesses here, and hints to the optimiser.
#ifndef UNWARP_CUDA_HINTS_HPP
#define UNWARP_CUDA_HINTS_HPP

#include <type_traits>

#define UNWARP_LOAD(name) \
  template <class Value> \
  Value name(const Value* address) { \
    return *address; \
  }
UNWARP_LOAD(__ldg)
UNWARP_LOAD(__ldca)
UNWARP_LOAD(__ldcg)
UNWARP_LOAD(__ldcs)
UNWARP_LOAD(__ldlu)
#undef UNWARP_LOAD

// This one promises a fresh read each time.
template <class Value>
Value __ldcv(const Value* address) {
  __asm__ volatile("" ::: "memory");
  return *address;
}

#define UNWARP_STORE(name) \
  template <class Value> \
  void name(Value* address, std::remove_cv_t<Value> value) { \
    *address = value; \
  }
UNWARP_STORE(__stwb)
UNWARP_STORE(__stcg)
UNWARP_STORE(__stcs)
UNWARP_STORE(__stwt)
#undef UNWARP_STORE

#ifndef __clang__
inline void __builtin_assume(bool) {}
#endif

#endif
