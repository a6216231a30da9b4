KERNEL void bfs(global const int* restrict offsets, global const int* restrict edges,
                global int* depth, global int* changed, int level, int nodes) {
  index_t node = GLOBAL(0);
  if (node < nodes && depth[node] == level) {
    for (index_t e = offsets[node]; e < offsets[node + 1]; e++) {
      index_t neighbour = edges[e];
      if (depth[neighbour] == -1) {
        depth[neighbour] = level + 1;
        *changed = 1;
      }
    }
  }
}
