"""Measures the figures in docs/accelerators.md: what ported kernels move and compute, emulated."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

KERNELS = Path(__file__).with_name("counters.cu")
TARGETS = ("xpu2", "xpu3", "mt3000")
COLUMNS = ("Bytes, ratio", "Mean copy", "In vectors", "Direct DDR", "Modelled, ms", "Emulated, s")


def measure(target: str, *flags: str) -> dict[str, dict[str, Any]]:
    """Each kernel's counters, with its `needed_bytes` and `emulated_seconds`."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "counters.json")
        command = [sys.executable, "-m", "unwarp", "run", str(KERNELS), "-t", target, *flags]
        result = subprocess.run([*command, f"--counters={report}"], capture_output=True, text=True)
        if result.returncode != 0:
            raise SystemExit(result.stderr)
        kernels = {kernel["name"]: kernel for kernel in json.loads(report.read_text())["kernels"]}
    for name, needed, seconds in map(str.split, result.stdout.splitlines()):
        kernels[name] |= {"needed_bytes": int(needed), "emulated_seconds": float(seconds)}
    return kernels


def cells(kernel: dict[str, Any]) -> list[str]:
    lanes, modelled = kernel["vector_lanes"], kernel.get("modelled_seconds")
    return [
        f"{(kernel['bytes_in'] + kernel['bytes_out']) / kernel['needed_bytes']:.2f}",
        str(kernel["mean_copy_bytes"]),
        f"{lanes / (lanes + kernel['scalar_float_operations']):.0%}",
        str(kernel.get("direct_ddr_accesses", "")),
        f"{modelled * 1000:.2f}" if modelled else "",
        f"{kernel['emulated_seconds']:.1f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-t", dest="targets", action="append", choices=TARGETS)
    for target in parser.parse_args().targets or TARGETS:
        print(f"{target:16}" + "".join(f"{column:>14}" for column in COLUMNS))
        for name, kernel in measure(target).items():
            print(f"{name:16}" + "".join(f"{cell:>14}" for cell in cells(kernel)))


if __name__ == "__main__":
    main()
