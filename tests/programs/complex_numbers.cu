// cuComplex.h, on the device and on the host.
#include <cuComplex.h>

#include <cstdio>

__global__ void evaluate(cuFloatComplex *single, cuDoubleComplex *wide, float huge) {
  const cuComplex a = make_cuComplex(3, 4 * threadIdx.x), b = make_cuFloatComplex(1, -1);
  if (threadIdx.x != 1) return;
  single[0] = cuCfmaf(a, b, cuConjf(a));
  single[1] = cuCsubf(cuCaddf(a, a), b);
  single[2] = make_cuComplex(cuCabsf(a), cuCimagf(a));
  single[3] = cuCdivf(make_cuComplex(huge, huge), make_cuComplex(huge, -huge));
  *wide = cuCdiv(cuComplexFloatToDouble(a), cuComplexFloatToDouble(b));
}

int main() {
  cuFloatComplex *single;
  cuDoubleComplex *wide;
  cudaMallocManaged(&single, 5 * sizeof *single);
  cudaMallocManaged(&wide, sizeof *wide);
  evaluate<<<1, 2>>>(single, wide, 0x1p100f);
  cudaDeviceSynchronize();
  single[4] = cuComplexDoubleToFloat(*wide);
  const float want[5][2] = {{10, -3}, {5, 9}, {5, 4}, {0, 1}, {-0.5f, 3.5f}};
  for (int i = 0; i < 5; ++i)
    if (cuCrealf(single[i]) != want[i][0] || cuCimagf(single[i]) != want[i][1])
      return printf("FAIL case %d: %g %g\n", i, single[i].x, single[i].y), 1;
  printf("PASS\n");
}
