// Idioms from real CUDA code, and names that the generated code also wants.
#include <cooperative_groups.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
using namespace std;
namespace cg = cooperative_groups;

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *, double);
#endif

constexpr int T = 64;
extern __shared__ float scratch[];

inline __host__ __device__ float3 operator*(float3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
inline __device__ void operator+=(float3 &a, const float3 &b) { a.x += b.x, a.y += b.y, a.z += b.z; }
__device__ __forceinline__ float3 max(float3 a, float b) { return make_float3(max(a.x, b), a.y, a.z); }

static __device__ __noinline__ float atomicMax(float *address, float value) {
  int *as_int = (int *)address, old = *as_int, assumed;
  do {
    assumed = old;
    old = atomicCAS(as_int, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
  } while (assumed != old);
  return __int_as_float(old);
}

struct Block {
  int Lanes, gang;
  __device__ int sum() const { return Lanes + gang; }
};
struct Synchronised {
  __device__ Synchronised() { __syncthreads(); }
  __device__ ~Synchronised() { __syncthreads(); }
};
struct Weights { float of[4]; };

__device__ unsigned flat(const uint3 &index, dim3 size) { return index.y * size.x + index.x; }
__device__ float trace(const float m[3][3]) { return m[0][0] + m[1][1] + m[2][2]; }

template <class Combine>
__device__ float fold(const cg::thread_block &block, float value, Combine combine) {
  extern __shared__ __align__(sizeof(float)) unsigned char raw[];
  float *cells = reinterpret_cast<float *>(raw);
  cells[block.thread_rank()] = value;
#pragma unroll 2
  for (register unsigned half = block.size() / 2; block.sync(), half > 0; half >>= 1)
    if (block.thread_rank() < half)
      cells[block.thread_rank()] = combine(cells[block.thread_rank()], cells[block.thread_rank() + half]);
  Synchronised until_read;
  return scratch[0];
}

template <template <class> class Combine>
__global__ void select(float (*out)[8], const __grid_constant__ Weights weights, float *peak) {
  static __shared__ Block block;
  __shared__ alignas(16) float quads[T * 4];
  const int active = flat(threadIdx, blockDim), gangs = 2;
  float *row = out[active];
  if (active == 0) block = {3, 4};
  for (int k = 0; k < 4; ++k) quads[active * 4 + k] = weights.of[(active + k) % 4];
  row[0] = fold(cg::this_thread_block(), active, Combine<float>());

  const float4 quad = reinterpret_cast<const float4 *>(quads)[T - 1 - active];
  float3 point = make_float3(quad.x, quad.y, quad.w) * gangs;
  point += max(point, 5.0f);
  row[1] = point.x + 10 * point.z + block.sum();

  float sine, cosine, whole;
  int exponent;
  sincosf(0.0f * active, &sine, &cosine);
  row[2] = sine + cosine + modff(active + 0.25f, &whole);
  row[3] = frexpf(whole + 1, &exponent) > 0 ? exponent : -1;
  row[4] = pow(active, 2) + sqrt(active * active) + abs(-0.5f) + pow(2.0f, 3) + isfinite(whole);

  float m[3][3] = {};
  m[active % 3][active % 3] = active;
  bool seen[5] = {false};
  seen[active % 5] = true;
  row[5] = trace(m) + seen[2];
  row[6] = min(active, 7) + min(1.5, (double)active) + std::max(active, 60);
  row[7] = __builtin_expect(active & 1, 0) ? sizeof __func__ : cg::this_thread_block().group_dim().y;
  atomicMax(peak, active - 0.5f);
}

int main() {
  float (*out)[8], *peak;
  cudaMallocManaged(&out, T * sizeof *out);
  cudaMallocManaged(&peak, sizeof *peak);
  *peak = 0;
  select<plus><<<1, dim3(16, 4), T * sizeof(float)>>>(out, {{1, 2, 3, 4}}, peak);
  cudaDeviceSynchronize();
  for (int t = 0; t < T; ++t) {
    const float x = 2 * ((T - 1 - t) % 4 + 1), z = 2 * ((T + 2 - t) % 4 + 1);
    const double want[8] = {T * (T - 1) / 2, x + fmax(x, 5) + 20 * z + 7, 1.25, floor(log2(t + 1)) + 1,
                            t * t + t + 9.5, t + (t % 5 == 2 ? 1.0 : 0),
                            fmin(t, 7) + fmin(1.5, t) + fmax(t, 60), t & 1 ? 7.0 : 4};
    for (int k = 0; k < 8; ++k)
      if (out[t][k] != want[k] || *peak != T - 1.5f)
        return printf("FAIL thread %d field %d: got %g, want %g\n", t, k, out[t][k], want[k]), 1;
  }
  puts("PASS");
}
