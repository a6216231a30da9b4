#define HEAD_DIM 32
#define TILE 64

KERNEL void attention(global const float* restrict Q, global const float* restrict K,
                      global const float* restrict V, global float* restrict O, int length,
                      float scale) {
  local float keys[TILE * HEAD_DIM];
  local float values[TILE * HEAD_DIM];
  index_t head = BLOCK(1) * length * HEAD_DIM;
  index_t query = GLOBAL(0);

  float q[HEAD_DIM], acc[HEAD_DIM];
  for (index_t d = 0; d < HEAD_DIM; d++) {
    q[d] = Q[head + query * HEAD_DIM + d] * scale;
    acc[d] = 0.0f;
  }
  float largest = -FLT_MAX, total = 0.0f;

  for (index_t start = 0; start < length; start += TILE) {
    for (index_t i = THREAD(0); i < TILE * HEAD_DIM; i += BLOCK_SIZE(0)) {
      keys[i] = K[head + start * HEAD_DIM + i];
      values[i] = V[head + start * HEAD_DIM + i];
    }
    SYNC();
    for (index_t j = 0; j < TILE; j++) {
      float score = 0.0f;
#pragma unroll
      for (index_t d = 0; d < HEAD_DIM; d++) score += q[d] * keys[j * HEAD_DIM + d];
      float new_largest = fmax(largest, score);
      float keep = FAST_EXP(largest - new_largest), weight = FAST_EXP(score - new_largest);
      total = total * keep + weight;
#pragma unroll
      for (index_t d = 0; d < HEAD_DIM; d++)
        acc[d] = acc[d] * keep + weight * values[j * HEAD_DIM + d];
      largest = new_largest;
    }
    SYNC();
  }
  for (index_t d = 0; d < HEAD_DIM; d++) O[head + query * HEAD_DIM + d] = acc[d] / total;
}
