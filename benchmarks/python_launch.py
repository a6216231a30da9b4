"""Measures what a launch from Python costs, subscript included, on kernels that do little."""

import statistics
import tempfile
import timeit
from pathlib import Path

import numpy as np

import unwarp

SOURCE = """
__global__ void nothing() {}

template <class T>
__device__ void axpy(T a, const T* x, T* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

__global__ void saxpy(float a, const float* x, float* y, int n) { axpy(a, x, y, n); }

template <class T>
__global__ void generic(T a, const T* x, T* y, int n) { axpy(a, x, y, n); }

__global__ void overloaded(float a, const float* x, float* y, int n) { axpy(a, x, y, n); }
__global__ void overloaded(double a, const double* x, double* y, int n) { axpy(a, x, y, n); }

__global__ void by_value(float4 v, float* y) { y[threadIdx.x] = v.x; }
"""
LAUNCHES = (
    "m.nothing[1, 32]()",
    "m.saxpy[1, 32](a, x, y, n)",
    "m.saxpy[1, 32](np.float32(a), x, y, np.int32(n))",
    "m.saxpy[(2, 1), (16, 1)](a, x, y, n)",
    "m.generic[1, 32](a, x, y, n)",
    "m.overloaded[1, 32](a, x, y, n)",
    "m.by_value[1, 32]((1, 2, 3, 4), y)",
)
# A batch is shorter than the scheduler's time slice, so other processes disturb few of them.
BATCHES, BATCH_SIZE = 2001, 50


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "launches.cu")
        source.write_text(SOURCE)
        x, y = np.ones(32, np.float32), np.zeros(32, np.float32)
        names = {"m": unwarp.load(source), "np": np, "a": 2.0, "x": x, "y": y, "n": 32}
        print("| Launch | Median, µs | Best, µs |\n|---|---|---|")
        for launch in LAUNCHES:
            timer = timeit.Timer(launch, globals=names)
            timer.timeit(1)  # Instantiates the template.
            costs = [1e6 * seconds / BATCH_SIZE for seconds in timer.repeat(BATCHES, BATCH_SIZE)]
            print(f"| `{launch}` | {statistics.median(costs):.1f} | {min(costs):.1f} |")


if __name__ == "__main__":
    main()
