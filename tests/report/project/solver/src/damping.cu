#include "damping.cuh"

__device__ float damp(float x) { return x * __expf(-x); }
