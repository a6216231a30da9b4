struct View { float* values; };

__device__ int launches;
__constant__ float offset;

template <class T>
__global__ void shift(const T* from, View to) {
  to.values[2 * threadIdx.x] = from[2 * threadIdx.x] + offset;
  if (threadIdx.x == 0) ++launches;
}

// Only the translator sees this macro, so the port differs from the reference.
__global__ void drift(float* values) {
#ifdef UNWARP_PARSING
  values[threadIdx.x] = threadIdx.x == 2 ? 100.1f : 100;
#else
  values[threadIdx.x] = 100;
#endif
}

__global__ void store(int* values, int index) {
  if (index >= 0) values[index] = 1;
}

__global__ void on_fibers(int* out) {
  int* cell = new int(1);
  *out = *cell;
  delete cell;
}

void defined_nowhere(int);
extern int undefined_too;
int main() { defined_nowhere(undefined_too); }
