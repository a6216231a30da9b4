"""Measures the figures in docs/results.md: the tuned path against fibers, and the tool itself."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

KERNELS = Path(__file__).with_name("kernels.cu")
REPEATS = 5
HEADERS = "".join(f"#include <{name}>\n" for name in ("cstdio", "iostream", "vector"))
KERNEL = """
// Smooths each block's values, and sums them.
__global__ void smooth_{number}(const float* in, float* out, int n) {{
  __shared__ float tile[256];
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  float own = i < n ? in[i] : 0.0f;
{steps}
  for (int half = 128; half > 0; half /= 2) {{
    if (t < half) tile[t] += tile[t + half];
    __syncthreads();
  }}
  if (t == 0) atomicAdd(out, tile[0]);
}}

void launch_{number}(const float* in, float* out, int n) {{
  smooth_{number}<<<(n + 255) / 256, 256>>>(in, out, n);
}}
"""
STEP = """  if (t % 3) own = fmaxf(own, in[(i + 7) % n]);
  tile[t] = own;
  __syncthreads();
  own += 0.5f * tile[255 - t];
  __syncthreads();
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def cost_of(*command: str | Path) -> Cost:
    """The wall time, and the peak memory of the command or of any process that it waited for."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise SystemExit(f"failed: {command}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def median_cost(run: Callable[[], Cost]) -> Cost:
    costs = [run() for _ in range(REPEATS)]
    seconds = statistics.median(cost.seconds for cost in costs)
    return Cost(seconds, statistics.median(cost.megabytes for cost in costs))


def unwarp(*arguments: str | Path) -> list[str | Path]:
    return [sys.executable, "-m", "unwarp", *arguments]


def kernel_times(mode: str) -> dict[str, float]:
    result = subprocess.run(unwarp("run", KERNELS, mode), capture_output=True, text=True)
    if result.returncode != 0:
        raise SystemExit(result.stderr)
    return {name: float(ms) for name, ms in map(str.split, result.stdout.splitlines())}


def compare_with_fibers() -> None:
    tuned, fibers = kernel_times("--strict"), kernel_times("--fibers")
    print(f"{'Kernel':16}{'Tuned, ms':>12}{'Fibers, ms':>12}{'Ratio':>8}")
    for name, fast in tuned.items():
        print(f"{name:16}{fast:12.2f}{fibers[name]:12.1f}{fibers[name] / fast:8.1f}")
    mean = statistics.geometric_mean(fibers[name] / tuned[name] for name in tuned)
    print(f"{'Geometric mean':40}{mean:8.1f}\n")


def write_program(path: Path, kernels: int, steps: int) -> Path:
    bodies = (KERNEL.format(number=number, steps=STEP * steps) for number in range(kernels))
    path.write_text(f"{HEADERS}{''.join(bodies)}int main() {{}}\n")
    return path


def measure_porting(folder: Path) -> None:
    def port(source: Path) -> Cost:
        return cost_of(*unwarp("port", source, "--strict", "-o", source.with_suffix("")))

    def report(what: str, source: Path, cost: Cost) -> None:
        lines = source.read_text().count("\n")
        print(f"{what:34}{lines:6} lines{cost.seconds:7.2f} s{cost.megabytes:6.0f} MB")

    typical = write_program(folder / "typical.cu", kernels=11, steps=2)
    report("port, with an empty cache", typical, port(typical))
    for what, kernels, steps in (
        ("port", 11, 2),
        ("port, 10 times the kernels", 110, 2),
        ("port, one long kernel", 1, 60),
        ("port, 10 times as long", 1, 600),
    ):
        source = write_program(folder / f"k{kernels}_{steps}.cu", kernels, steps)
        report(what, source, median_cost(partial(port, source)))

    empty = write_program(folder / "empty.cu", kernels=1, steps=1)
    cost_of(*unwarp("run", empty))
    report(
        "cached run of an empty main", empty, median_cost(lambda: cost_of(*unwarp("run", empty)))
    )


def main() -> None:
    compare_with_fibers()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["UNWARP_CACHE_DIR"] = f"{folder}/cache"
        measure_porting(Path(folder))


if __name__ == "__main__":
    main()
