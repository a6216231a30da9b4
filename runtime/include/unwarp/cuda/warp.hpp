// Shuffles, votes, matches and reductions, for kernels that run on fibers.
#ifndef UNWARP_CUDA_WARP_HPP
#define UNWARP_CUDA_WARP_HPP

#include "../fibers.h"

// When lanes wait in different places, the caller's line tells the scheduler who goes on first.
// The translator sees the functions without that parameter.
#ifdef UNWARP_PARSING
#define UNWARP_ONLY_LINE
#define UNWARP_AND_LINE
#define UNWARP_LINE 0
#else
#define UNWARP_ONLY_LINE int line = __builtin_LINE()
#define UNWARP_AND_LINE , UNWARP_ONLY_LINE
#define UNWARP_LINE line
#endif

namespace unwarp::detail {

struct Meeting {
  bool has_mask;
  unsigned mask;
  int line;

  unsigned long long exchange(unwarp_warp_operation operation, unsigned long long value,
                              unsigned selector = 0, unsigned width = 32) const {
    const unwarp_warp_request request = {operation, has_mask, mask, line, value, selector, width};
    return unwarp_warp_meet(&request);
  }

  unsigned vote(unwarp_warp_operation operation, int predicate) const {
    return static_cast<unsigned>(exchange(operation, predicate != 0));
  }

  template <class Value>
  Value shuffle(unwarp_warp_operation operation, Value value, unsigned selector, int width) const {
    const unsigned long long bits = exchange(operation, bits_of(value), selector, width);
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
  }

  template <class Value>
  unsigned match(unwarp_warp_operation operation, Value value) const {
    return static_cast<unsigned>(exchange(operation, bits_of(value)));
  }

  template <class Value>
  static unsigned long long bits_of(Value value) {
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    return bits;
  }
};

}  // namespace unwarp::detail

#define UNWARP_NAMED_LANES (::unwarp::detail::Meeting{true, mask, UNWARP_LINE})
#define UNWARP_ACTIVE_LANES (::unwarp::detail::Meeting{false, ~0u, UNWARP_LINE})

inline void __syncwarp(unsigned mask = ~0u UNWARP_AND_LINE) {
  UNWARP_NAMED_LANES.vote(unwarp_warp_sync, 0);
}

inline unsigned __activemask(UNWARP_ONLY_LINE) {
  return UNWARP_ACTIVE_LANES.vote(unwarp_warp_active_mask, 0);
}

#define UNWARP_VOTE(Result, name, operation) \
  inline Result name##_sync(unsigned mask, int predicate UNWARP_AND_LINE) { \
    return UNWARP_NAMED_LANES.vote(operation, predicate); \
  } \
  inline Result name(int predicate UNWARP_AND_LINE) { \
    return UNWARP_ACTIVE_LANES.vote(operation, predicate); \
  }
UNWARP_VOTE(unsigned, __ballot, unwarp_warp_ballot)
UNWARP_VOTE(int, __all, unwarp_warp_all)
UNWARP_VOTE(int, __any, unwarp_warp_any)

inline int __uni_sync(unsigned mask, int predicate UNWARP_AND_LINE) {
  return UNWARP_NAMED_LANES.vote(unwarp_warp_uniform, predicate);
}

#define UNWARP_SHUFFLE(Value, name, Selector, operation) \
  inline Value name##_sync(unsigned mask, Value value, Selector selector, \
                           int width = 32 UNWARP_AND_LINE) { \
    return UNWARP_NAMED_LANES.shuffle(operation, value, selector, width); \
  } \
  inline Value name(Value value, Selector selector, int width = 32 UNWARP_AND_LINE) { \
    return UNWARP_ACTIVE_LANES.shuffle(operation, value, selector, width); \
  }

// Overloads, not templates: narrow types must promote, and programs add overloads of their own.
#define UNWARP_EXCHANGES(Value) \
  UNWARP_SHUFFLE(Value, __shfl, int, unwarp_warp_shuffle) \
  UNWARP_SHUFFLE(Value, __shfl_up, unsigned, unwarp_warp_shuffle_up) \
  UNWARP_SHUFFLE(Value, __shfl_down, unsigned, unwarp_warp_shuffle_down) \
  UNWARP_SHUFFLE(Value, __shfl_xor, int, unwarp_warp_shuffle_xor) \
  inline unsigned __match_any_sync(unsigned mask, Value value UNWARP_AND_LINE) { \
    return UNWARP_NAMED_LANES.match(unwarp_warp_match_any, value); \
  } \
  inline unsigned __match_all_sync(unsigned mask, Value value, int* agreed UNWARP_AND_LINE) { \
    const unsigned lanes = UNWARP_NAMED_LANES.match(unwarp_warp_match_all, value); \
    *agreed = lanes != 0; \
    return lanes; \
  }
UNWARP_EXCHANGES(int)
UNWARP_EXCHANGES(unsigned)
UNWARP_EXCHANGES(long)
UNWARP_EXCHANGES(unsigned long)
UNWARP_EXCHANGES(long long)
UNWARP_EXCHANGES(unsigned long long)
UNWARP_EXCHANGES(float)
UNWARP_EXCHANGES(double)

#define UNWARP_REDUCTION(Value, name, operation) \
  inline Value name(unsigned mask, Value value UNWARP_AND_LINE) { \
    return static_cast<Value>(UNWARP_NAMED_LANES.exchange(operation, value)); \
  }
UNWARP_REDUCTION(int, __reduce_add_sync, unwarp_warp_add)
UNWARP_REDUCTION(int, __reduce_min_sync, unwarp_warp_min)
UNWARP_REDUCTION(int, __reduce_max_sync, unwarp_warp_max)
UNWARP_REDUCTION(unsigned, __reduce_add_sync, unwarp_warp_add)
UNWARP_REDUCTION(unsigned, __reduce_min_sync, unwarp_warp_min)
UNWARP_REDUCTION(unsigned, __reduce_max_sync, unwarp_warp_max)
UNWARP_REDUCTION(unsigned, __reduce_and_sync, unwarp_warp_and)
UNWARP_REDUCTION(unsigned, __reduce_or_sync, unwarp_warp_or)
UNWARP_REDUCTION(unsigned, __reduce_xor_sync, unwarp_warp_xor)

#undef UNWARP_REDUCTION
#undef UNWARP_EXCHANGES
#undef UNWARP_SHUFFLE
#undef UNWARP_VOTE
#undef UNWARP_ACTIVE_LANES
#undef UNWARP_NAMED_LANES
#undef UNWARP_LINE
#undef UNWARP_AND_LINE
#undef UNWARP_ONLY_LINE

#endif
