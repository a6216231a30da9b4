// Accesses that the port makes together: whole records, runs of elements, and both arms' stores.
#include <cstdio>

constexpr int N = 75;

__global__ void copy_records(float4 *to, const float4 *from, uchar4 *pixels, const uchar4 *old) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= N) return;
  to[i] = from[N - 1 - i];
  pixels[i] = old[i];
}

// The two pointers are the same, so the second store must see the first.
__global__ void chain_fields(float4 *p, const float4 *same) {
  const int i = threadIdx.x;
  p[i].x = same[i].y + 1;
  p[i].y = same[i].x + 1;
  p[i].z = same[i].w;
  p[i].w += same[i].y;
}

__global__ void triples(int *out, const int *in, const int *order) {
  const int i = threadIdx.x, from = 3 * order[i];
  const int x = in[from], y = in[from + 1], z = in[from + 2];
  int *own = out + 3 * i;
  own[0] = z;
  own[1] = x;
  own[2] = y;
}

__global__ void both_arms(unsigned char *out, const int *in) {
  int i = threadIdx.x;
  if (in[i] % 3 == 0) {
    out[i] = 1;
  } else if (in[i] % 3 == 1) {
    if (i > 60) return;
    out[i] = 2;
  } else {
    out[i] = 3;
  }
  if (i % 2) {
    i += N;  // The same text, but another element.
    out[i] = 4;
  } else {
    out[i] = out[i] + 10;
  }
}

template <class T>
T *managed(int count) {
  T *data;
  cudaMallocManaged(&data, count * sizeof(T));
  cudaMemset(data, 0, count * sizeof(T));
  return data;
}

int main() {
  float4 *a = managed<float4>(N), *b = managed<float4>(N);
  uchar4 *pixels = managed<uchar4>(N), *old = managed<uchar4>(N);
  int *in = managed<int>(3 * N), *out = managed<int>(3 * N), *order = managed<int>(N);
  unsigned char *bytes = managed<unsigned char>(2 * N);
  for (int i = 0; i < N; ++i) {
    a[N - 1 - i] = make_float4(i, 100 + i, 200 + i, 300 + i);
    old[i] = make_uchar4(i, i + 1, i + 2, 255 - i);
    order[i] = i * 7 % N;
  }
  for (int i = 0; i < 3 * N; ++i) in[i] = i;
  copy_records<<<2, 64>>>(b, a, pixels, old);
  chain_fields<<<1, N>>>(b, b);
  triples<<<1, N>>>(out, in, order);
  both_arms<<<1, N>>>(bytes, in);
  cudaDeviceSynchronize();

  for (int i = 0; i < N; ++i) {
    const bool left = i % 3 == 1 && i > 60;
    const int from = 3 * order[i], kind = left ? 0 : i % 3 + 1 + (i % 2 ? 0 : 10);
    if (b[i].x != 101 + i || b[i].y != 102 + i || b[i].z != 300 + i || b[i].w != 402 + 2 * i ||
        pixels[i].x != i || pixels[i].y != i + 1 || pixels[i].z != i + 2 ||
        pixels[i].w != 255 - i || out[3 * i] != from + 2 || out[3 * i + 1] != from ||
        out[3 * i + 2] != from + 1 || bytes[i] != kind || bytes[N + i] != (i % 2 && !left ? 4 : 0))
      return printf("FAIL thread %d\n", i), 1;
  }
  printf("PASS\n");
}
