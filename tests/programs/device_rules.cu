// Where C++ leaves a result undefined, or the host would differ, device code does as a GPU does.
#include <climits>
#include <cmath>
#include <cstdio>

// `varying` is 0 in each thread, but no analysis can know that.
__global__ void edges(long long *r, float huge, int wide, int zero, const int *zeros) {
  const int varying = zeros[threadIdx.x];
  *r++ = (int)huge, *r++ = (int)(huge + varying), *r++ = (unsigned)-huge;
  *r++ = (long long)(-huge * huge), *r++ = (int)(huge * huge * zero + varying);
  *r++ = 1u << wide, *r++ = 1u << (wide + varying), *r++ = -8 >> wide;
  *r++ = (INT_MAX + zero) + 1 < INT_MAX + zero;
  const int ignored = wide / zero + wide % varying;  // It must not trap.
  *r++ = zero ? ignored : 5;
}

// Blocks narrower than a warp, and wider than a vector, with no warp operation to tie lanes.
__global__ void transpose(int *out, int side) {
  extern __shared__ int tile[];
  const int x = threadIdx.x, y = threadIdx.y + blockDim.y * threadIdx.z;
  for (int row = y; row < side; row += blockDim.y * blockDim.z)
    for (size_t column = x; column < (size_t)side; column += blockDim.x)
      tile[row * side + column] = row * 1000 + column;
  __syncthreads();
  for (int i = y * blockDim.x + x; i < side * side; i += blockDim.x * blockDim.y * blockDim.z)
    out[i] = tile[i % side * side + i / side];
}

// Threads leave a loop with a barrier at different times, and then exit.
__global__ void ragged(int *out, int n) {
  __shared__ int cells[64];
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    cells[threadIdx.x] = i;
    __syncthreads();
    out[i] = cells[threadIdx.x / 2];
    __syncthreads();
  }
}

// A lock that is taken and released in one turn of the loop cannot starve a warp.
__global__ void locked(int *lock, int *count) {
  for (bool done = false; !done;)
    if (atomicCAS(lock, 0, 1) == 0) {
      *(volatile int *)count += 1;
      __threadfence();
      atomicExch(lock, 0);
      done = true;
    }
}

struct Particle {
  char tag;
  double mass;
  float position[3];
  Particle *next;
};

__global__ void follow(Particle *particles, int *axes) {
  Particle &own = particles[threadIdx.x];
  own.position[axes[threadIdx.x]] += own.next->mass;
  own.tag = __ldg(&own.next->next->mass);
}

#define EXPECT(condition) \
  if (!(condition)) return printf("FAIL line %d: %s\n", __LINE__, #condition), 1

template <class T>
T *zeroed(int count) {
  T *data;
  cudaMallocManaged(&data, count * sizeof(T));
  cudaMemset(data, 0, count * sizeof(T));
  return data;
}

int main() {
  long long *r = zeroed<long long>(10);
  int *out = zeroed<int>(2000);
  edges<<<1, 1>>>(r, 1e30f, 40, 0, out);
  const long long want[] = {INT_MAX, INT_MAX, 0, LLONG_MIN, 0, 0, 0, -1, 1, 5};
  cudaDeviceSynchronize();
  for (int i = 0; i < 10; ++i) EXPECT(r[i] == want[i]);

  for (const dim3 block : {dim3(1, 9), dim3(5, 3, 2), dim3(16, 16), dim3(50, 2)}) {
    cudaMemset(out, 0, 37 * 37 * sizeof(int));
    transpose<<<1, block, 37 * 37 * sizeof(int)>>>(out, 37);
    cudaDeviceSynchronize();
    for (int i = 0; i < 37 * 37; ++i) EXPECT(out[i] == i % 37 * 1000 + i / 37);
  }

  ragged<<<1, 64>>>(out, 150);
  cudaDeviceSynchronize();
  for (int i = 0; i < 150; ++i) EXPECT(out[i] == i / 64 * 64 + i % 64 / 2);

  int *cells = zeroed<int>(2);
  locked<<<5, 70>>>(cells, cells + 1);
  cudaDeviceSynchronize();
  EXPECT(cells[0] == 0 && cells[1] == 350);

  Particle *particles = zeroed<Particle>(40);
  for (int i = 0; i < 40; ++i) particles[i] = {0, 1.0 * i, {}, &particles[i * 7 % 40]}, out[i] = i % 3;
  follow<<<1, 40>>>(particles, out);
  cudaDeviceSynchronize();
  for (int i = 0; i < 40; ++i)
    EXPECT(particles[i].position[i % 3] == i * 7 % 40 && particles[i].tag == i * 49 % 40);
  puts("PASS");
}
