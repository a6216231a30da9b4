__device__ unsigned int scramble(unsigned int x) {
  x = (x ^ (x >> 16)) * 0x85ebca6bu;
  x = (x ^ (x >> 13)) * 0xc2b2ae35u;
  return x ^ (x >> 16);
}

__device__ unsigned int xorshift(unsigned int& state) {
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// Estimates pi: counts the random points, in 15-bit fixed point, that fall in the unit circle.
__global__ void monte_carlo(unsigned int* hits, unsigned int seed, int samples) {
  unsigned int state = scramble(seed + blockIdx.x * blockDim.x + threadIdx.x);
  unsigned int inside = 0;
  for (int s = 0; s < samples; s++) {
    unsigned int x = xorshift(state) >> 17;
    unsigned int y = xorshift(state) >> 17;
    if (x * x + y * y < (1u << 30)) inside++;
  }
  atomicAdd(hits, inside);
}
