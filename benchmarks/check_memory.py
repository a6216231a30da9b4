"""Measures the peak memory of `unwarp check` against the device memory of the program."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from unwarp.check.threads import descendants

# Every launch rewrites all of the device's memory, which is the worst case for a check.
SOURCE = """
#include <cstdlib>

__global__ void mix(float* x, float* y) {
  const size_t first = size_t{blockIdx.x} * blockDim.x * 64 + threadIdx.x;
  for (size_t i = first; i < first + blockDim.x * 64; i += blockDim.x) {
    x[i] = 0.9f * x[i] + 0.01f * (i % 97 + 1);
    y[i] = 0.7f * y[i] + x[i];
  }
}

int main(int, char** arguments) {
  const size_t bytes = size_t(atoi(arguments[1])) << 19;
  float *x, *y;
  cudaMalloc(&x, bytes), cudaMemset(x, 0, bytes);
  cudaMalloc(&y, bytes), cudaMemset(y, 0, bytes);
  for (int launch = atoi(arguments[2]); launch--;) mix<<<bytes / 4 / 64 / 256, 256>>>(x, y);
  return cudaDeviceSynchronize();
}
"""
RUNS = ((1, 300), (128, 2), (128, 10), (512, 1))  # MiB on the device, and launches.
LIMIT = 4
SMALLEST_JUDGED_MIB = 128  # Below this, Python's and NumPy's own memory is most of the total.


def peak_mib(source: Path, device_mib: int, launches: int) -> list[float]:
    """The high-water mark of resident memory of unwarp, and then of the program."""
    arguments = (source, "--", str(device_mib), str(launches))
    command = [sys.executable, "-m", "unwarp", "check", *arguments]
    peaks = {}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as check:
        while check.poll() is None:
            for process in (check.pid, *descendants(check.pid)):
                with suppress(OSError, IndexError):  # It has just ended.
                    status = Path(f"/proc/{process}/status").read_text()
                    # Compilers are left out, should anything still have to be built.
                    if process == check.pid or status.split()[1] == source.stem:
                        peaks[process] = int(status.partition("VmHWM:")[2].split()[0]) / 1024
            time.sleep(0.02)
        if check.returncode != 0:
            sys.exit(check.communicate()[1])
    return list(peaks.values())


def main() -> int:
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "mix.cu")
        source.write_text(SOURCE)
        peak_mib(source, 1, 2)  # Builds it.
        print("Device MiB  Launches  unwarp MiB  Program MiB  Ratio")
        for device_mib, launches in RUNS:
            own, *others = peak_mib(source, device_mib, launches)
            ratio = (own + sum(others)) / device_mib
            print(f"{device_mib:10}  {launches:8}  {own:10.0f}  {sum(others):11.0f}  {ratio:5.2f}")
            ratios += [ratio] * (device_mib >= SMALLEST_JUDGED_MIB)
    return int(max(ratios) > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
