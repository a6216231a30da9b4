#define CHUNK 512

// A macro, because it serves two address spaces.
#define ORDER(a, b, ascending)  \
  if ((a > b) == (ascending)) { \
    uint t = a;                 \
    a = b;                      \
    b = t;                      \
  }

KERNEL void bitonic_shared(global uint* keys, int first, int last) {
  local uint chunk[CHUNK];
  index_t tid = THREAD(0), base = BLOCK(0) * CHUNK;
  chunk[tid] = keys[base + tid];
  chunk[tid + CHUNK / 2] = keys[base + tid + CHUNK / 2];
  for (int size = first; size <= last; size <<= 1) {
    for (index_t stride = min(size, CHUNK) / 2; stride > 0; stride >>= 1) {
      SYNC();
      index_t low = 2 * tid - (tid & (stride - 1));
      ORDER(chunk[low], chunk[low + stride], ((base + low) & size) == 0)
    }
  }
  SYNC();
  keys[base + tid] = chunk[tid];
  keys[base + tid + CHUNK / 2] = chunk[tid + CHUNK / 2];
}

KERNEL void bitonic_global(global uint* keys, int size, int stride) {
  index_t i = GLOBAL(0);
  index_t partner = i ^ stride;
  if (partner > i) ORDER(keys[i], keys[partner], (i & size) == 0)
}
