__global__ void large(float* out, int n) {
  float window[4000];
  for (int i = 0; i < 4000; ++i) window[i] = out[i];
  out[threadIdx.x] = window[n];
}

__global__ void indirect(float (*change)(float), float* out) { *out = change(*out); }

__global__ void small(float* out) { out[threadIdx.x] = 1; }

int main() {}
