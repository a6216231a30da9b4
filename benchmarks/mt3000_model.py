"""Gives the table in docs/mt3000-emulator.md: modelled times against runs logged on the chip."""

import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

SOURCES = [Path(__file__).with_suffix(suffix) for suffix in (".hos.c", ".dev.c")]


@dataclass(frozen=True)
class Row:
    kernel: str
    n: int
    threads: int
    logged_seconds: float
    fitted_cost: str = ""  # Empty for a row that no cost was fitted to.

    @property
    def sample(self) -> tuple[int, int]:
        """The rows and the steps that are emulated. The rest is taken to cost the same."""
        if self.kernel.startswith("atax"):
            return self.threads, 1
        return (self.n, self.n) if self.n <= 64 else (self.threads, 64)

    @property
    def scale(self) -> float:
        rows, steps = self.sample
        return self.n / rows * (1 if self.kernel.startswith("atax") else self.n / steps)


ROWS = (
    Row("gemm_rows_in_sm", 512, 16, 0.105, "scalar cycles"),
    Row("gemm_direct", 64, 1, 0.164, "ddr_access_ns"),
    Row("gemm_direct", 64, 16, 0.0127, "ddr_contention"),
    Row("gemm_simple_vectors", 512, 16, 1.01, "dma_start_ns"),
    Row("gemm_direct", 64, 24, 0.0094),
    Row("gemm_direct", 512, 16, 7.4),
    Row("gemm_direct", 2048, 24, 454),
    Row("gemm_cached", 2048, 24, 229),
    Row("atax_direct", 32768, 24, 245),
    Row("atax_cached", 32768, 24, 10.4),
)


def modelled_seconds(row: Row) -> float:
    with tempfile.NamedTemporaryFile() as counters:
        command = [sys.executable, "-m", "unwarp", "run", "-t", "mt3000", *map(str, SOURCES)]
        arguments = map(str, (row.kernel, row.threads, row.n, *row.sample))
        subprocess.run([*command, f"--counters={counters.name}", "--", *arguments], check=True)
        (kernel,) = json.load(counters)["kernels"]
    launch: float = kernel["modelled_launch_seconds"]
    work: float = kernel["modelled_seconds"] - launch
    return launch + work * row.scale


def main() -> None:
    print(
        f"{'Kernel':22}{'n':>6}{'Threads':>8}{'Logged, s':>11}{'Modelled, s':>13}{'Error':>7}  Fit"
    )
    errors = []
    for row in ROWS:
        seconds = modelled_seconds(row)
        error = seconds / row.logged_seconds - 1
        errors += [abs(error)] * (not row.fitted_cost)
        times = f"{row.logged_seconds:11.3g}{seconds:13.3g}{error:+7.0%}"
        print(f"{row.kernel:22}{row.n:6}{row.threads:8}{times}  {row.fitted_cost}")
    print(f"Other rows: mean error {statistics.mean(errors):.0%}, largest {max(errors):.0%}")


if __name__ == "__main__":
    main()
