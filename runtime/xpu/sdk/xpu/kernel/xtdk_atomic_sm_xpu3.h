// XPU3's atomics on SM, which return the old value, and its cluster-wide lock.
#ifndef UNWARP_XTDK_ATOMIC_SM_XPU3_H
#define UNWARP_XTDK_ATOMIC_SM_XPU3_H

#include "xtdk.h"

namespace unwarp::xpu::uncounted {

template <class Word>
UNWARP_UNCOUNTED Word peek(const volatile Word* word) {
  return *word;
}

template <class Word>
UNWARP_UNCOUNTED void poke(volatile Word* word, Word value) {
  *word = value;
}

}  // namespace unwarp::xpu::uncounted

#define UNWARP_UPDATE(name, Word, next) \
  UNWARP_XPU_BODY(unwarp_xpu_begin_shared_update(word, sizeof(Word), #name); \
                  const Word old = unwarp::xpu::uncounted::peek(word); \
                  unwarp::xpu::uncounted::poke<Word>(word, next); return old)

#define UNWARP_ATOMIC(name, Word, next) \
  UNWARP_XPU_CALL Word name(_shared_ptr_ volatile Word* word, Word value) UNWARP_UPDATE(name, Word, next)

#define UNWARP_NUMBER_ATOMICS(Word) \
  UNWARP_ATOMIC(atomicadd, Word, old + value) \
  UNWARP_ATOMIC(atomicsub, Word, old - value) \
  UNWARP_ATOMIC(atomicmin, Word, value < old ? value : old) \
  UNWARP_ATOMIC(atomicmax, Word, value > old ? value : old) \
  UNWARP_ATOMIC(atomicexch, Word, value)

#define UNWARP_INTEGER_ATOMICS(Word) \
  UNWARP_NUMBER_ATOMICS(Word) \
  UNWARP_ATOMIC(atomicand, Word, (old & value)) \
  UNWARP_ATOMIC(atomicor, Word, old | value) \
  UNWARP_ATOMIC(atomicxor, Word, old ^ value) \
  UNWARP_ATOMIC(atomicinc, Word, old >= value ? 0 : old + 1) \
  UNWARP_ATOMIC(atomicdec, Word, old == 0 || old > value ? value : old - 1) \
  UNWARP_XPU_CALL Word atomiccas(_shared_ptr_ volatile Word* word, Word expected, Word value) \
      UNWARP_UPDATE(atomiccas, Word, old == expected ? value : old)

UNWARP_INTEGER_ATOMICS(int)
UNWARP_INTEGER_ATOMICS(unsigned)
UNWARP_INTEGER_ATOMICS(long long)
UNWARP_INTEGER_ATOMICS(unsigned long long)
UNWARP_NUMBER_ATOMICS(float)
UNWARP_NUMBER_ATOMICS(double)

#undef UNWARP_INTEGER_ATOMICS
#undef UNWARP_NUMBER_ATOMICS
#undef UNWARP_ATOMIC
#undef UNWARP_UPDATE

UNWARP_XPU_CALL void ticket_lock_mix() UNWARP_XPU_BODY(unwarp_xpu_lock())
UNWARP_XPU_CALL void ticket_unlock_mix() UNWARP_XPU_BODY(unwarp_xpu_unlock())

#endif
