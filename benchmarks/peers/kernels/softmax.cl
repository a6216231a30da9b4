#define THREADS 128

KERNEL void softmax(global const float* restrict logits, global float* restrict out, int cols) {
  local float scratch[THREADS];
  index_t tid = THREAD(0), row = BLOCK(0);

  float largest = -FLT_MAX;
  for (index_t c = tid; c < cols; c += THREADS) largest = fmax(largest, logits[row * cols + c]);
  scratch[tid] = largest;
  SYNC();
  for (index_t s = THREADS / 2; s > 0; s >>= 1) {
    if (tid < s) scratch[tid] = fmax(scratch[tid], scratch[tid + s]);
    SYNC();
  }
  largest = scratch[0];
  SYNC();

  float sum = 0.0f;
  for (index_t c = tid; c < cols; c += THREADS) {
    float e = exp(logits[row * cols + c] - largest);
    out[row * cols + c] = e;
    sum += e;
  }
  scratch[tid] = sum;
  SYNC();
  for (index_t s = THREADS / 2; s > 0; s >>= 1) {
    if (tid < s) scratch[tid] += scratch[tid + s];
    SYNC();
  }

  float inverse = 1.0f / scratch[0];
  for (index_t c = tid; c < cols; c += THREADS) out[row * cols + c] *= inverse;
}
