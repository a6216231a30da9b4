KERNEL void reduce_tree(global const float* in, global float* block_sums, int n) {
  local float partial[BLOCK_X];
  index_t tid = THREAD(0), i = GLOBAL(0);
  partial[tid] = i < n ? in[i] : 0.0f;
  SYNC();
  for (index_t s = BLOCK_SIZE(0) / 2; s > 0; s >>= 1) {
    if (tid < s) partial[tid] += partial[tid + s];
    SYNC();
  }
  if (tid == 0) block_sums[BLOCK(0)] = partial[0];
}
