// What ported kernels rely on that no public source confirms. Test these first on a real card.
#ifndef UNWARP_XPU_ASSUMPTIONS_HPP
#define UNWARP_XPU_ASSUMPTIONS_HPP

namespace unwarp::scratchpad {

// 1. No address in global memory has either of its two highest bits set. A pointer that may lead
//    into any memory, or that is stored, is a global one with such a tag.
constexpr unsigned long long local_tag = 1ull << 62, shared_tag = 1ull << 63;

// 2. A pointer that the host has stored in a buffer is good on the device.

// 3. A masked store leaves the other lanes' memory alone.
UNWARP_DEVICE void store_masked(float* memory, float32x16_t values, int mask) {
  vstore_lm_float32x16_mh(memory, values, mask);
}

// 4. On XPU3, amoadd and its like give the old value.

// 5. A vector's lanes follow IEEE 754 as scalar floats do, and idle lanes may hold anything.

// 6. The compiler takes __builtin_trap, and the builtins that count and swap bits.

// 7. XPU2's compiler at least parses `double`. These headers name it, in functions that a kernel
//    without doubles never calls, and in one branch of the merge of partial results.

}  // namespace unwarp::scratchpad

#endif
