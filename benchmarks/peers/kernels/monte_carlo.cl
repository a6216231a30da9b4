inline uint scramble(uint x) {
  x = (x ^ (x >> 16)) * 0x85ebca6bu;
  x = (x ^ (x >> 13)) * 0xc2b2ae35u;
  return x ^ (x >> 16);
}

inline uint xorshift(uint* state) {
  *state ^= *state << 13;
  *state ^= *state >> 17;
  *state ^= *state << 5;
  return *state;
}

KERNEL void monte_carlo(global uint* hits, int seed, int samples) {
  uint state = scramble(seed + GLOBAL(0));
  uint inside = 0;
  for (int s = 0; s < samples; s++) {
    uint x = xorshift(&state) >> 17;
    uint y = xorshift(&state) >> 17;
    if (x * x + y * y < (1u << 30)) inside++;
  }
  atomic_add(hits, inside);
}
