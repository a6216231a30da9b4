#include <cassert>
#include <cstdio>

#include "factor.h"

struct Tagged { short tag; };
struct Particle : Tagged { float3 position; double mass; int cells[2]; };
struct Matrix { int width; float* values; };
union Word { int whole; float real; };

__device__ int counter = 5;
__constant__ float weights[2][3];
__device__ const int primes[] = {2, 3, 5};

__global__ void saxpy(float a, const float* x, float* __restrict__ y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

__global__ void shape(unsigned* out) {
  out[0] = gridDim.x, out[1] = gridDim.y, out[2] = gridDim.z;
  out[3] = blockDim.x, out[4] = blockDim.y, out[5] = blockDim.z;
}

__global__ void numbers(double* out, bool b, signed char c, unsigned short s, size_t z, double d) {
  out[0] = b, out[1] = c, out[2] = s, out[3] = z >> 32, out[4] = d;
}

__global__ void reverse(int* values) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

__global__ void by_value(double* out, Particle p, float4 v, dim3 d, Matrix m, Word w) {
  out[0] = p.tag + p.position.z + p.mass + p.cells[1];
  out[1] = v.x - v.w;
  out[2] = d.x * 100 + d.y * 10 + d.z;
  out[3] = m.values[m.width];
  out[4] = w.whole;
}

__global__ void weigh(Particle* particles) { particles->mass = particles->position.y; }
__global__ void swizzle(float4* vectors) { vectors[threadIdx.x].x = vectors[threadIdx.x].w; }
__global__ void rows(int (*table)[3], void* bytes) { table[1][2] = bytes ? *(char*)bytes : -1; }
__global__ void opaque(struct Unknown* unknown) {}

__global__ void count(float* out) { *out = weights[1][2] * primes[2] + atomicAdd(&counter, 1); }

__global__ void which(int* out, int) { *out = 1; }
__global__ void which(int* out, float) { *out = 2; }
__global__ void which(int* out, double) { *out = 3; }
__global__ void which(float* out, short) { *out = 4; }
__global__ void which(float* out, long) { *out = 5; }

namespace outer::inner {
__device__ int level = 2;
__global__ void nested(int* out) { *out = tripled(level); }
}  // namespace outer::inner

extern "C" __global__ void greet(int value) { printf("kernel says %d\n", value); }

__global__ void __launch_bounds__(64) fail(int how, int* out) {
  assert(how != 1 || threadIdx.x != 3);
  if (how == 2) __trap();
  if (how == 3 && threadIdx.x < 2) {
    out[threadIdx.x] = 1;
    __syncthreads();
  } else {
    __syncthreads();
    out[threadIdx.x] += 2;
  }
}

__global__ void handshake(volatile int* flags) {
  flags[0] = 1;
  while (!flags[1]) __nanosleep(100);
}

__global__ void on_fibers(int* out, int limit) {
  int* cell = new int(threadIdx.x);
  out[threadIdx.x] = *cell;
  delete cell;
  assert(threadIdx.x < limit);
}

void defined_nowhere();

int main() {
  defined_nowhere();
  saxpy<<<1, 1>>>(0, nullptr, nullptr, 0);
}
