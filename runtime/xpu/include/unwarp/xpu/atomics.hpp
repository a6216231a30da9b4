// Global atomics that the device lacks: a lock for one cluster, and partial results for all.
#ifndef UNWARP_XPU_ATOMICS_HPP
#define UNWARP_XPU_ATOMICS_HPP

namespace unwarp::scratchpad {

// Every core of the cluster calls this.
UNWARP_DEVICE void open_lock(_shared_ptr_ int* lock) {
  if (core_id() == 0) *lock = 0;
  mfence();
  sync_all();
}

UNWARP_DEVICE void acquire(_shared_ptr_ int* lock) {
  for (;;) {
    const int holders = SM2REG_atomic(lock);
    // Each linked load needs its store, even one that changes nothing.
    if (REG2SM_atomic(lock, 1) == 0 && holders == 0) return mfence();
  }
}

UNWARP_DEVICE void release(_shared_ptr_ int* lock) {
  mfence();
  do SM2REG_atomic(lock);
  while (REG2SM_atomic(lock, 0) != 0);
}

template <class T>
UNWARP_DEVICE _shared_ptr_ T* partial(const Partials* partials, _global_ptr_ T* address) {
  return (_shared_ptr_ T*)partial_for(partials, bytes_at(address));
}

// Every core of the cluster calls this. They merge their results, and the first sends them out.
UNWARP_DEVICE_CALL void send_partials(const Partials* own, const Grid* grid,
                                      _global_ptr_ char* of_clusters) {
  const Operand operand = own->operand;
  const int size = operand_bytes(operand);
  _shared_ptr_ char* first = own->results - core_id() * grid->slice_bytes;
  mfence();
  sync_all();
  for (int at = core_id() * size; at < own->bytes; at += core_num() * size) {
    Word total = UNWARP_WORD_AT(_shared_ptr_, first + at, operand);
    for (int core = 1; core < core_num(); ++core) {
      const Word result =
          UNWARP_WORD_AT(_shared_ptr_, first + core * grid->slice_bytes + at, operand);
      total = merged(own->operation, operand, total, result);
    }
    UNWARP_SET_WORD(_shared_ptr_, first + at, operand, total);
  }
  mfence();
  sync_all();
  if (core_id() == 0 && own->bytes > 0)
    SM2GM(first, of_clusters + cluster_id() * own->bytes, own->bytes);
}

// The second pass, a kernel for one cluster.
static __attribute__((unused)) __global__ void merge_partials(char* pointer, Extent extent,
                                                              Operation operation, Operand operand,
                                                              char* of_clusters, int clusters) {
  const Partials all = partials_at(pointer, extent, operation, operand);
  __simd__ char totals[512], results[512];
  for (int first = core_id() * sizeof totals; first < all.bytes;
       first += core_num() * sizeof totals) {
    const int bytes = min_int(all.bytes - first, sizeof totals);
    GM2LM(all.buffer + first, totals, bytes);
    for (int cluster = 0; cluster < clusters; ++cluster) {
      GM2LM(of_clusters + cluster * all.bytes + first, results, bytes);
      for (int at = 0; at < bytes; at += operand_bytes(operand)) {
        const Word total = UNWARP_WORD_AT(, totals + at, operand);
        const Word result = UNWARP_WORD_AT(, results + at, operand);
        UNWARP_SET_WORD(, totals + at, operand, merged(operation, operand, total, result));
      }
      mfence_lm();
    }
    LM2GM(totals, all.buffer + first, bytes);
  }
}

}  // namespace unwarp::scratchpad

#endif
