// Sixteen threads at a time. `t` is the first one's place in the strip, a multiple of sixteen.
#ifndef UNWARP_XPU_VECTORS_HPP
#define UNWARP_XPU_VECTORS_HPP

namespace unwarp::scratchpad {

// Which of them the span holds, a bit for each.
UNWARP_DEVICE int lanes_of(Span span, int t) {
  const int first = min_int(max_int(span.first - t, 0), 16);
  const int end = min_int(max_int(span.end - t, first), 16);
  return (1 << end) - (1 << first);
}

// x * 1 is x for every x, which 0 + x is not.
UNWARP_DEVICE float32x16_t broadcast(float value) {
  return svmul_float32x16(value, float32x16_t{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1});
}

UNWARP_DEVICE float32x16_t choose(float32x16_t chosen, float32x16_t others, int mask) {
  return mask == 0xffff ? chosen : svmul_float32x16_mh(1, chosen, others, mask);
}

// Vector moves need 64-byte alignment. These take any address, at the cost of scalar moves.

template <class Floats>
UNWARP_DEVICE float32x16_t gather_lanes(Floats memory, int mask) {
  __simd__ float lanes[16];
  for (int lane = 0; lane < 16; ++lane) lanes[lane] = mask >> lane & 1 ? memory[lane] : 0;
  return vload_lm_float32x16(lanes);
}

UNWARP_DEVICE float32x16_t load_unaligned(const float* memory, int mask) {
#if UNWARP_XPU >= 3
  const int32x16_t offsets = {0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60};
  return vgather_lm_float32x16_mz(memory, offsets, mask);
#else
  return gather_lanes(memory, mask);
#endif
}

UNWARP_DEVICE float32x16_t load_shared(_shared_ptr_ const float* memory, int mask) {
  if ((size_t)memory % 64 == 0 && mask == 0xffff) return vload_sm_float32x16(memory);
  return gather_lanes(memory, mask);
}

UNWARP_DEVICE void store_shared(_shared_ptr_ float* memory, float32x16_t values, int mask) {
  if ((size_t)memory % 64 == 0 && mask == 0xffff) {
    vstore_sm_float32x16(memory, values);
    return mfence_sm();  // A later load may be scalar.
  }
  __simd__ float lanes[16];
  vstore_lm_float32x16(lanes, values);
  mfence_lm();
  for (int lane = 0; lane < 16; ++lane)
    if (mask >> lane & 1) memory[lane] = lanes[lane];
}

}  // namespace unwarp::scratchpad

#endif
