// Load-linked and store-conditional on SM, and XPU3's atomics on GM.
#ifndef UNWARP_XTDK_ATOMIC_H
#define UNWARP_XTDK_ATOMIC_H

#include "xtdk_machine.h"

// The store gives 0 if it took place.
#define UNWARP_LINKED_PAIR(Word) \
  UNWARP_XPU_CALL Word SM2REG_atomic(_shared_ptr_ const volatile Word* word) \
      UNWARP_XPU_BODY(return __builtin_bit_cast(Word, unwarp_xpu_load_linked(word))) \
  UNWARP_XPU_CALL int REG2SM_atomic(_shared_ptr_ volatile Word* word, Word value) \
      UNWARP_XPU_BODY(return unwarp_xpu_store_conditional(word, __builtin_bit_cast(uint32_t, value)))

UNWARP_LINKED_PAIR(int)
UNWARP_LINKED_PAIR(float)

// The value comes first, and the old one is returned.
#define UNWARP_AMO(name, Word, update, operand) \
  UNWARP_XPU_CALL Word name(Word value, _global_ptr_ volatile Word* word) \
      UNWARP_XPU_BODY(return unwarp_xpu_update_global(word, unwarp::xpu::Update::update, operand, #name))

#define UNWARP_AMOS(Word) \
  UNWARP_AMO(amoadd, Word, add, value) \
  UNWARP_AMO(amosub, Word, add, 0u - value) \
  UNWARP_AMO(amoswap, Word, swap, value) \
  UNWARP_AMO(amoand, Word, bit_and, value) \
  UNWARP_AMO(amoor, Word, bit_or, value) \
  UNWARP_AMO(amoxor, Word, bit_xor, value) \
  UNWARP_AMO(amominu, Word, min_unsigned, value) \
  UNWARP_AMO(amomaxu, Word, max_unsigned, value)

UNWARP_AMOS(int)
UNWARP_AMOS(unsigned)
UNWARP_AMO(amomin, int, min, value)
UNWARP_AMO(amomax, int, max, value)

#undef UNWARP_AMOS
#undef UNWARP_AMO
#undef UNWARP_LINKED_PAIR

#endif
