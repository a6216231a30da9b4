/* What ported kernels rely on that no public source confirms. Test these first on a real machine.
 */
#ifndef UNWARP_MT3000_ASSUMPTIONS_H
#define UNWARP_MT3000_ASSUMPTIONS_H

typedef lvector float Floats;
typedef lvector double Doubles;
typedef lvector unsigned long Words;

/* 1. A pointer that the host has stored in a buffer is good on the device. */

/* 2. This spreads any float over all 32 elements. */
UNWARP_DEVICE Floats broadcast_float(float value) { return vec_vsvbcast_sdf2(value); }

/* 3. C's shifts and bitwise operators work on vectors of 64-bit words. */

/* The floats that start in the upper half of `lower`'s words, given the words one further on. */
UNWARP_DEVICE Words straddling(Words lower, Words upper) { return lower >> 32 | upper << 32; }

UNWARP_DEVICE Words blend(Words mask, Words chosen, Words others) {
  return (chosen & mask) | (others & ~mask);
}

/* 4. vec_mula rounds once, and the vector divide and square root round correctly. */

/* 5. A copy between scalar memory and DDR may have any address and length. */

/* 6. The compiler takes _Alignas, and the builtins that count and swap bits. */

#endif
