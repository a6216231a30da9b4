// Code that the port may shorten, beside look-alikes that it must not.
#include <cmath>

#include "same_as_host.cuh"

BOTH long long sorts_an_array(int t, const int *in) {
  int v[5];
  for (int k = 0; k < 5; ++k) v[k] = in[(t + 9 * k) % INPUTS];
  for (int a = 0; a < 4; ++a)
    for (int b = a + 1; b < 5; ++b)
      if (v[b] < v[a]) {
        const int least = v[b];
        v[b] = v[a];
        v[a] = least;
      }
  return ((v[0] * 128LL + v[1]) * 128 + v[2]) * 128 + v[3] - v[4];
}

// No thread takes the branch, and the element that it names does not exist.
BOTH long long guards_an_element(int t, const int *in) {
  int v[2] = {t, in[t]};
  const int far = in[1] << 24;
  if (t > 1000) v[far] = v[0];
  return v[0] + 3 * v[1];
}

BOTH long long chooses_in_a_loop(int t, const int *) {
  unsigned long long v = t + 1, highest = 0;
  int turns = 0;
  while (v != 1) {
    if (v % 2 == 0) v /= 2;
    else v = 3 * v + 1;
    ++turns;
    if (v % 8 == 3) continue;
    highest = v > highest ? v : highest;
  }
  return highest * 1000 + turns;
}

BOTH long long leaves_at_both_ends(int t, const int *in) {
  int at = t;
  do {
    if (at % 7 == 0) break;
    ++at;
  } while (at < in[t]);
  return at;
}

BOTH long long moves_on_between_reads(int t, const int *in) {
  int at = t, sum = in[at];
  if (in[at] > 30) at += 2;
  sum += 5 * in[at];
  return sum + in[at] * in[at];
}

// The two pointers are the same, so the second read must see the store.
__global__ void reads_again(int *a, int *same, float base) {
  const int i = threadIdx.x;
  if (a[i] > 3) same[i] = a[i] + (int)powf(base, 2);
  same[THREADS + i] = a[i];
}

// Each block ends in another turn, and some threads take none.
__global__ void strides_unevenly(int *last, int *cells, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  int i = first, turns = 0;
  for (; i < n; i += gridDim.x * blockDim.x, ++turns) cells[i] = turns;
  last[first] = i + 1000 * turns;
}

// A race by the book, but on a GPU the first warp has stored all of its part before thread 0 reads.
__global__ void counts_on_its_warp(int *sum, int *pairs, const int *in, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) pairs[i] = in[2 * i] + in[2 * i + 1];
  if (threadIdx.x == 0)
    for (int i = 0; i < n; ++i) *sum += pairs[i];
}

__global__ void raises_flags(bool *found, int *count, const int *in) {
  if (in[threadIdx.x] == 40) *found = true, count[1] = 7;
  if (in[threadIdx.x] < 0) count[2] = 7;
}

bool kernels_agree() {
  int *a, *last;
  cudaMallocManaged(&a, 300 * sizeof *a);
  cudaMallocManaged(&last, 192 * sizeof *last);
  for (int i = 0; i < THREADS; ++i) a[i] = i;
  cudaMemset(last, 0, 33 * sizeof *last);
  counts_on_its_warp<<<1, 64>>>(last, last + 1, a, 32);
  cudaDeviceSynchronize();
  if (*last != 63 * 64 / 2) return printf("FAIL sum %d\n", *last), false;
  cudaMemset(last, 0xff, 3 * sizeof *last);
  raises_flags<<<2, THREADS>>>((bool *)last, last, a);
  cudaDeviceSynchronize();
  if (last[0] != ~0xfe || last[1] != 7 || last[2] != -1) return puts("FAIL flags"), false;
  reads_again<<<1, THREADS>>>(a, a, 4);
  cudaDeviceSynchronize();
  for (int i = 0; i < THREADS; ++i)
    if (a[THREADS + i] != (i > 3 ? i + 16 : i)) return printf("FAIL read %d\n", i), false;
  for (const int n : {50, 300}) {
    strides_unevenly<<<3, 64>>>(last, a, n);
    cudaDeviceSynchronize();
    for (int i = 0; i < 192; ++i) {
      const int turns = (n - i + 191) / 192;
      if (last[i] != i + 1192 * turns || (turns && a[i + 192 * (turns - 1)] != turns - 1))
        return printf("FAIL stride %d of %d\n", i, n), false;
    }
  }
  return true;
}

int main() {
  return verdict(AGREES(sorts_an_array) && AGREES(guards_an_element) && AGREES(chooses_in_a_loop) &&
                 AGREES(leaves_at_both_ends) && AGREES(moves_on_between_reads) && kernels_agree());
}
