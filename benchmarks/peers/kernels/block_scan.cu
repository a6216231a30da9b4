#define THREADS 256

// An inclusive prefix sum of each block's values, and the blocks' totals.
__global__ void block_scan(const int* __restrict__ in, int* __restrict__ out, int* totals, int n) {
  __shared__ int sums[THREADS];
  int tid = threadIdx.x;
  int i = blockIdx.x * blockDim.x + tid;
  sums[tid] = i < n ? in[i] : 0;
  __syncthreads();
  for (int offset = 1; offset < blockDim.x; offset *= 2) {
    int before = 0;
    if (tid >= offset) before = sums[tid - offset];
    __syncthreads();
    sums[tid] += before;
    __syncthreads();
  }
  if (i < n) out[i] = sums[tid];
  if (tid == blockDim.x - 1) totals[blockIdx.x] = sums[tid];
}
