// One level of a breadth-first search over a CSR graph. Unvisited nodes have the depth -1.
__global__ void bfs(const int* __restrict__ offsets, const int* __restrict__ edges, int* depth,
                    int* changed, int level, int nodes) {
  int node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node < nodes && depth[node] == level) {
    for (int e = offsets[node]; e < offsets[node + 1]; e++) {
      int neighbour = edges[e];
      if (depth[neighbour] == -1) {
        depth[neighbour] = level + 1;
        *changed = 1;
      }
    }
  }
}
