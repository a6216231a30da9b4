"""Measures the figures in docs/sanitizer.md: sanitized kernels against plain fibers."""

import subprocess
import sys
from pathlib import Path

KERNELS = Path(__file__).with_name("kernels.cu")
ROUNDS = 2  # The two modes take turns, so that other work on the machine slows both.


def kernel_times(mode: str) -> dict[str, float]:
    command = [sys.executable, "-m", "unwarp", "run", str(KERNELS), mode]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        raise SystemExit(result.stderr)
    return {name: float(ms) for name, ms in map(str.split, result.stdout.splitlines())}


def main() -> None:
    rounds = [(kernel_times("--fibers"), kernel_times("--sanitize")) for _ in range(ROUNDS)]
    print(f"{'Kernel':16}{'Fibers, ms':>12}{'Sanitized, ms':>15}{'Ratio':>8}")
    for name in rounds[0][0]:
        plain = min(fibers[name] for fibers, _ in rounds)
        sanitized = min(checked[name] for _, checked in rounds)
        print(f"{name:16}{plain:12.1f}{sanitized:15.1f}{sanitized / plain:8.1f}")


if __name__ == "__main__":
    main()
