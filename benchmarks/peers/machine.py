"""Measures the machine's limits, and the costs that unwarp adds whatever the kernel."""

import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from dataclasses import dataclass
from pathlib import Path

from unwarp.build.compilers import find_cxx

from .problem import KERNELS

_PROBES = Path(__file__).with_name("probes")
_LIMITS_FLAGS = ("-std=c++17", "-O2", "-march=native", "-ffp-contract=fast", "-pthread")
_UNWARP_RUN = (sys.executable, "-m", "unwarp", "run")
_TYPICAL_KERNELS = ("black_scholes", "matmul_tiled", "reduce_shuffle", "stencil_2d")
_TYPICAL_HEADERS = "".join(f"#include <{name}>\n" for name in ("cstdio", "iostream", "vector"))
_BUILDS = 3


@dataclass(frozen=True)
class Limits:
    bytes_per_second: float
    flops_per_second: float  # In single precision.


@dataclass(frozen=True)
class Overheads:
    """In seconds."""

    one_block: float  # An empty launch from C++, and the wait for it.
    sixteen_blocks: float
    build: float


def processor_name() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


def usable_cpus() -> int:
    return len(os.sched_getaffinity(0))


def _figures_from(*command: str | Path) -> dict[str, float]:
    text = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return {name: float(value) for name, value in map(str.split, text.splitlines())}


def measure_limits(threads: int) -> Limits:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "limits")
        source = _PROBES / "limits.cpp"
        subprocess.run([*find_cxx().command, *_LIMITS_FLAGS, source, "-o", program], check=True)
        return Limits(**_figures_from(program, str(threads)))


def _seconds_to_build(source: Path) -> float:
    """To port, compile and start a program of four kernels, when only the runtime is cached."""
    kernels = "\n".join((KERNELS / f"{name}.cu").read_text() for name in _TYPICAL_KERNELS)
    # The cache goes by content, so both the host's code and the device's have to be new.
    unique = f"__global__ void mark(int* out) {{ *out = {uuid.uuid4().int % 2**31}; }}"
    main = f'int main() {{ std::printf("{uuid.uuid4()}"); }}'
    source.write_text(f"{_TYPICAL_HEADERS}{kernels}\n{unique}\n{main}\n")
    start = time.perf_counter()
    subprocess.run([*_UNWARP_RUN, source], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def measure_overheads() -> Overheads:
    launches = _figures_from(*_UNWARP_RUN, _PROBES / "empty_launch.cu")
    with tempfile.TemporaryDirectory() as folder:
        builds = [_seconds_to_build(Path(folder, "typical.cu")) for _ in range(_BUILDS)]
    return Overheads(**launches, build=statistics.median(builds))
