// Kernels whose ports could easily draw a compiler's warning, though they themselves do not.
struct Node {
  char tag;
  double weights[2];
  Node *next;
  unsigned flags : 3;
};

__device__ float clamped(float v, float) { return v < 0 ? 0 : v; }
__device__ void bump(int *p) { ++*p; }

__global__ void nothing() {}

__global__ void uninitialised(float *out, int n) {
  __shared__ float cells[64];
  float history[8], last;
  for (int i = 0; i < n; ++i) history[i % 8] = last = out[threadIdx.x + i];
  if (threadIdx.x < 64) cells[threadIdx.x] = n > 0 ? history[0] + last : 0;
  __syncthreads();
  out[threadIdx.x] = clamped(cells[63 - threadIdx.x % 64], 1);
}

__global__ void chase(Node *nodes, int *out) {
  const unsigned members = threadIdx.x < 32 ? ~0u : 0xffffu;
  int even = 0, odd = 0;
  for (Node *node = &nodes[threadIdx.x]; node; node = node->next) {
    if (node->tag == 'x') return;
    bump(node->flags & 1 ? &odd : &even);
  }
  out[threadIdx.x] = __shfl_down_sync(members, even - odd, 1) + __syncthreads_or(odd);
  printf("done\n");
}
