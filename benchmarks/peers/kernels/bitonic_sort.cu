#define CHUNK 512  // Keys in a block: two for each thread.

__device__ inline void order(unsigned int& a, unsigned int& b, bool ascending) {
  if ((a > b) == ascending) {
    unsigned int t = a;
    a = b;
    b = t;
  }
}

// The steps that stay within a chunk, of the stages from `first` to `last`.
__global__ void bitonic_shared(unsigned int* keys, int first, int last) {
  __shared__ unsigned int chunk[CHUNK];
  int tid = threadIdx.x, base = blockIdx.x * CHUNK;
  chunk[tid] = keys[base + tid];
  chunk[tid + CHUNK / 2] = keys[base + tid + CHUNK / 2];
  for (int size = first; size <= last; size <<= 1) {
    for (int stride = min(size, CHUNK) / 2; stride > 0; stride >>= 1) {
      __syncthreads();
      int low = 2 * tid - (tid & (stride - 1));
      order(chunk[low], chunk[low + stride], ((base + low) & size) == 0);
    }
  }
  __syncthreads();
  keys[base + tid] = chunk[tid];
  keys[base + tid + CHUNK / 2] = chunk[tid + CHUNK / 2];
}

__global__ void bitonic_global(unsigned int* keys, int size, int stride) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int partner = i ^ stride;
  if (partner > i) order(keys[i], keys[partner], (i & size) == 0);
}
