// Constant vectors, and moves of 32 elements as two vectors, which widen 16-bit floats.
#ifndef UNWARP_CLUSTER_SIMD_H
#define UNWARP_CLUSTER_SIMD_H

#include "cluster_type.h"
#include "xtdk_simd.h"
#include "xtdk_simd_halves.h"

inline float32x16_t vset_zero() { return float32x16_t{}; }
inline float32x16_t vset_one() { return float32x16_t{} + 1.0f; }
inline int32x16_t vset_zero_int() { return int32x16_t{}; }

namespace unwarp::xpu {

template <class Element>
struct Lanes {
  static_assert(is_half_width<Element>, "vectors hold floats, 16-bit floats and 32-bit integers");
  using Vector = float32x16_t;
};
template <>
struct Lanes<float> {
  using Vector = float32x16_t;
};
template <>
struct Lanes<int32_t> {
  using Vector = int32x16_t;
};
template <>
struct Lanes<uint32_t> {
  using Vector = uint32x16_t;
};

template <class Element>
using VectorOf = typename Lanes<Element>::Vector;

// The lanes outside the mask become zero.
template <class Element>
UNWARP_XPU_CALL void load_pair(Space space, const Element* memory, VectorOf<Element>& low,
                               VectorOf<Element>& high, int mask) {
  if constexpr (is_half_width<Element>) {
    const auto bits = uncounted::load(space, memory, float16x32_t{}, mask);
    low = widened<Element>(bits, 0);
    high = widened<Element>(bits, 16);
  } else {
    low = uncounted::load(space, memory, VectorOf<Element>{}, mask);
    high = uncounted::load(space, memory + 16, VectorOf<Element>{}, mask >> 16);
  }
}

// Memory outside the mask stays as it is.
template <class Element>
UNWARP_XPU_CALL void store_pair(Space space, Element* memory, VectorOf<Element> low,
                                VectorOf<Element> high, int mask) {
  if constexpr (is_half_width<Element>) {
    uncounted::store(space, memory, narrowed<Element>(low, high), mask);
  } else {
    uncounted::store(space, memory, low, mask);
    uncounted::store(space, memory + 16, high, mask >> 16);
  }
}

}  // namespace unwarp::xpu

template <class Element>
unwarp::xpu::VectorOf<Element> vzero() {
  return unwarp::xpu::VectorOf<Element>{};
}

// clang-format off
#define UNWARP_IN_SPACE(space, move, ...) \
  UNWARP_XPU_BODY(using namespace unwarp::xpu; return move(Space::space, __VA_ARGS__))

#define UNWARP_PAIR_MOVES(name, space, Qualifier, Element, V) \
  UNWARP_XPU_CALL void vload2_##name(Qualifier const Element* memory, V& low, V& high) \
      UNWARP_IN_SPACE(space, load_pair, memory, low, high, -1) \
  UNWARP_XPU_CALL void vload2_##name##_mz(Qualifier const Element* memory, V& low, V& high, \
                                          int mask = -1) \
      UNWARP_IN_SPACE(space, load_pair, memory, low, high, mask) \
  UNWARP_XPU_CALL void vstore2_##name(Qualifier Element* memory, V low, V high) \
      UNWARP_IN_SPACE(space, store_pair, memory, low, high, -1) \
  UNWARP_XPU_CALL void vstore2_##name##_mh(Qualifier Element* memory, V low, V high, int mask = -1) \
      UNWARP_IN_SPACE(space, store_pair, memory, low, high, mask)

#define UNWARP_MOVES(name, space, Qualifier) \
  UNWARP_PAIR_MOVES(name, space, Qualifier, float, float32x16_t) \
  UNWARP_PAIR_MOVES(name, space, Qualifier, float16, float32x16_t) \
  UNWARP_PAIR_MOVES(name, space, Qualifier, bfloat16, float32x16_t) \
  UNWARP_PAIR_MOVES(name, space, Qualifier, int32_t, int32x16_t) \
  UNWARP_PAIR_MOVES(name, space, Qualifier, uint32_t, uint32x16_t)

UNWARP_MOVES(lm, local, )
UNWARP_MOVES(sm, shared, _shared_ptr_)
UNWARP_MOVES(gsm, group, _group_shared_ptr_)
// clang-format on

#undef UNWARP_MOVES
#undef UNWARP_PAIR_MOVES
#undef UNWARP_IN_SPACE

#endif
