// Runs a function as each thread of a kernel, and again on the host, and compares the results.
// The host compiler is the oracle.
#pragma once
#include <cstdio>

#define BOTH __host__ __device__

constexpr int THREADS = 70, INPUTS = 128;

template <long long (*Function)(int, const int *)>
__global__ void evaluate(const int *in, long long *out) {
  out[threadIdx.x] = Function(threadIdx.x, in);
}

template <long long (*Function)(int, const int *)>
bool agrees(const char *name) {
  int *in;
  long long *out;
  cudaMallocManaged(&in, INPUTS * sizeof *in);
  cudaMallocManaged(&out, THREADS * sizeof *out);
  for (int i = 0; i < INPUTS; ++i) in[i] = i * 37 % 101 - 20;
  evaluate<Function><<<1, THREADS>>>(in, out);
  if (cudaDeviceSynchronize() != cudaSuccess) return printf("FAIL %s: no launch\n", name), false;
  for (int t = 0; t < THREADS; ++t)
    if (const long long want = Function(t, in); out[t] != want)
      return printf("FAIL %s, thread %d: got %lld, want %lld\n", name, t, out[t], want), false;
  return true;
}

#define AGREES(function) agrees<function>(#function)

inline int verdict(bool passed) {
  if (passed) puts("PASS");
  return !passed;
}
