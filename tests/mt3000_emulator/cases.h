// What the host and the device files of the test program share.
#include <stdint.h>

#define THREADS 4
#define COUNT 4096  // Doubles in each of the two buffers. `in[i]` is i, and `out` begins as zeros.
#define KERNEL(name) __global__ void name(int n, double* in, double* out)
