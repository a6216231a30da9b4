#include "factor.h"

__device__ int tripled(int value) { return 3 * value; }
__global__ void from_helper(int* out) { *out = factor + FLAG + SWITCH; }
