// Integer intrinsics. All are defined for every input, and wrap where a result does not fit.
#ifndef UNWARP_CUDA_INTEGER_HPP
#define UNWARP_CUDA_INTEGER_HPP

// This header is C as well, for the accelerators.
#ifdef UNWARP_DEVICE
#define UNWARP_INTEGER_FUNCTION UNWARP_DEVICE
#else
#define UNWARP_INTEGER_FUNCTION inline
#endif

UNWARP_INTEGER_FUNCTION unsigned long long unwarp_joined(unsigned low, unsigned high) {
  return (unsigned long long)high << 32 | low;
}

UNWARP_INTEGER_FUNCTION long long unwarp_signed_24_bits(int value) {
  return ((value & 0xffffff) ^ 0x800000) - 0x800000;
}

UNWARP_INTEGER_FUNCTION int __popc(unsigned bits) { return __builtin_popcount(bits); }
UNWARP_INTEGER_FUNCTION int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
UNWARP_INTEGER_FUNCTION int __clz(int bits) { return bits ? __builtin_clz(bits) : 32; }
UNWARP_INTEGER_FUNCTION int __clzll(long long bits) { return bits ? __builtin_clzll(bits) : 64; }
UNWARP_INTEGER_FUNCTION int __ffs(int bits) { return __builtin_ffs(bits); }
UNWARP_INTEGER_FUNCTION int __ffsll(long long bits) { return __builtin_ffsll(bits); }

UNWARP_INTEGER_FUNCTION unsigned __brev(unsigned bits) {
  bits = (bits & 0x55555555u) << 1 | (bits >> 1 & 0x55555555u);
  bits = (bits & 0x33333333u) << 2 | (bits >> 2 & 0x33333333u);
  bits = (bits & 0x0f0f0f0fu) << 4 | (bits >> 4 & 0x0f0f0f0fu);
  return __builtin_bswap32(bits);
}

UNWARP_INTEGER_FUNCTION unsigned long long __brevll(unsigned long long bits) {
  return unwarp_joined(__brev((unsigned)(bits >> 32)), __brev((unsigned)(bits)));
}

// Finds the set bit number `offset`, counting up from bit `base`, or down if it is negative.
UNWARP_INTEGER_FUNCTION unsigned __fns(unsigned bits, unsigned base, int offset) {
  if (offset == 0) return base < 32 && (bits >> base & 1) ? base : ~0u;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned position = base; position < 32; position += step)
    if ((bits >> position & 1) && (offset -= step) == 0) return position;
  return ~0u;
}

UNWARP_INTEGER_FUNCTION unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  const unsigned long long bytes = unwarp_joined(low, high);
  unsigned result = 0;
  for (int place = 0; place < 4; ++place)
    result |= (unsigned)(bytes >> 8 * (selectors >> 4 * place & 7) & 0xff) << 8 * place;
  return result;
}

UNWARP_INTEGER_FUNCTION unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return (unsigned)(unwarp_joined(low, high) << (shift < 32 ? shift : 32) >> 32);
}
UNWARP_INTEGER_FUNCTION unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return (unsigned)(unwarp_joined(low, high) >> (shift < 32 ? shift : 32));
}
UNWARP_INTEGER_FUNCTION unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift & 31);
}
UNWARP_INTEGER_FUNCTION unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift & 31);
}

UNWARP_INTEGER_FUNCTION int __mul24(int left, int right) {
  return (int)(unwarp_signed_24_bits(left) * unwarp_signed_24_bits(right));
}
UNWARP_INTEGER_FUNCTION unsigned __umul24(unsigned left, unsigned right) {
  return (left & 0xffffff) * (right & 0xffffff);
}

UNWARP_INTEGER_FUNCTION int __mulhi(int left, int right) { return (int)(1ll * left * right >> 32); }
UNWARP_INTEGER_FUNCTION unsigned __umulhi(unsigned left, unsigned right) {
  return (unsigned)(1ull * left * right >> 32);
}
UNWARP_INTEGER_FUNCTION unsigned long long __umul64hi(unsigned long long left,
                                                      unsigned long long right) {
#ifdef __SIZEOF_INT128__
  return (unsigned long long)((__uint128_t)left * right >> 64);
#else
  const unsigned long long a = left >> 32, b = (unsigned)left, c = right >> 32, d = (unsigned)right;
  const unsigned long long middle = a * d + (b * d >> 32);
  return a * c + (middle >> 32) + ((b * c + (unsigned)middle) >> 32);
#endif
}
UNWARP_INTEGER_FUNCTION long long __mul64hi(long long left, long long right) {
  return __umul64hi(left, right) - (left < 0 ? right : 0) - (right < 0 ? left : 0);
}

UNWARP_INTEGER_FUNCTION int __hadd(int left, int right) { return (int)((0ll + left + right) >> 1); }
UNWARP_INTEGER_FUNCTION int __rhadd(int left, int right) {
  return (int)((1ll + left + right) >> 1);
}
UNWARP_INTEGER_FUNCTION unsigned __uhadd(unsigned left, unsigned right) {
  return (unsigned)((0ull + left + right) >> 1);
}
UNWARP_INTEGER_FUNCTION unsigned __urhadd(unsigned left, unsigned right) {
  return (unsigned)((1ull + left + right) >> 1);
}

UNWARP_INTEGER_FUNCTION unsigned __sad(int left, int right, unsigned sum) {
  return left < right ? sum + right - left : sum + left - right;
}
UNWARP_INTEGER_FUNCTION unsigned __usad(unsigned left, unsigned right, unsigned sum) {
  return left < right ? sum + right - left : sum + left - right;
}

#undef UNWARP_INTEGER_FUNCTION

#endif
