__device__ int launches;

template <class T>
__global__ void scale(T* values, T factor, int n) {
  if (threadIdx.x < n) values[threadIdx.x] *= factor;
  if (threadIdx.x == 0) ++launches;
}

template <>
__global__ void scale(long* values, long, int) { *values = -1; }

__global__ void scale(short* values, short, int) { *values = -2; }

namespace math {
template <int Count, class T, int Offset = 100>
__global__ void sum(const T* values, T* total) {
  static_assert(Count > 0, "nothing to sum");
  *total = Offset;
  for (int i = 0; i < Count; ++i) *total += values[i];
}
}  // namespace math

template <class Out, class... Terms>
__global__ void sizes(Out out, Terms... terms) {
  int i = 0;
  ((out[i++] = sizeof terms), ...);
}

template <class T>
__global__ void boxed(T* out) {
  T* cell = new T(launches);
  *out = *cell;
  delete cell;
}

void host(float* values) {
  scale<<<1, 1>>>(values, 1.0f, 1);
  math::sum<2, float, 7><<<1, 1>>>(values, values);
}
