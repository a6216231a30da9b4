// Stands for CUDA's reduction by shuffles. Every thread gets the sum.
// `scratch` has a float for each thread.
inline float block_sum(float value, local float* scratch) {
#if USE_SUB_GROUPS
  value = sub_group_reduce_add(value);
  if (get_sub_group_local_id() == 0) scratch[get_sub_group_id()] = value;
  SYNC();
  float total = 0.0f;
  for (index_t i = get_sub_group_local_id(); i < get_num_sub_groups(); i += get_sub_group_size())
    total += scratch[i];
  return sub_group_reduce_add(total);
#else
  index_t tid = THREAD(0);
  scratch[tid] = value;
  SYNC();
  for (index_t s = BLOCK_SIZE(0) / 2; s > 0; s >>= 1) {
    if (tid < s) scratch[tid] += scratch[tid + s];
    SYNC();
  }
  return scratch[0];
#endif
}
