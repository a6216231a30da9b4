"""Finds the OpenCL runtimes, and runs a problem's twin on one."""

import os
import sys
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .problem import KERNELS, Argument, Problem
from .timing import Run

PLATFORMS = {"Intel": "Intel(R) OpenCL", "PoCL": "Portable Computing Language"}
_INSTALL = "install the peers with: pip install --editable '.[bench]'"


def twin_source(name: str) -> str:
    """With its headers pasted in, so that the runtimes' caches notice a change to one."""
    source = (KERNELS / "spelling.h").read_text() + (KERNELS / f"{name}.cl").read_text()
    return source.replace('#include "block_sum.h"', (KERNELS / "block_sum.h").read_text())


class Peer:
    def __init__(self, name: str, opencl: Any, platform: Any) -> None:  # noqa: ANN401
        self.name, self._opencl = name, opencl
        device = platform.get_devices(opencl.device_type.CPU)[0]
        self.version: str = device.driver_version
        self._context = opencl.Context([device])
        self._queue = opencl.CommandQueue(self._context)

    def twin_run(self, name: str, problem: Problem, macros: Sequence[str]) -> Run:
        opencl, queue = self._opencl, self._queue
        block_x, block_y = (*problem.launches[0].block, 1)[:2]
        options = [f"-D{macro}" for macro in (*macros, f"BLOCK_X={block_x}", f"BLOCK_Y={block_y}")]
        program = opencl.Program(self._context, twin_source(name)).build(options)
        buffers: dict[int, object] = {}

        def passed(argument: Argument) -> object:
            if not isinstance(argument, np.ndarray):
                return np.int32(argument) if isinstance(argument, int) else argument
            if id(argument) not in buffers:
                # Never mapped or read back: the check passes only if the runtime made no copy.
                flags = opencl.mem_flags.READ_WRITE | opencl.mem_flags.USE_HOST_PTR
                buffers[id(argument)] = opencl.Buffer(self._context, flags, hostbuf=argument)
            return buffers[id(argument)]

        calls = []
        for launch in problem.launches:
            kernel, arguments = opencl.Kernel(program, launch.kernel), launch.arguments
            held = [passed(argument) for argument in arguments]  # A kernel does not own them.
            kernel.set_args(*held)
            threads = tuple(a * b for a, b in zip(launch.grid, launch.block, strict=True))
            calls.append((kernel, threads, launch.block, held))

        def run() -> None:
            for kernel, threads, block, _ in calls:
                opencl.enqueue_nd_range_kernel(queue, kernel, threads, block)
            queue.finish()

        return run


def open_peers(names: Sequence[str], threads: int) -> list[Peer]:
    if not names:
        return []
    for variable in ("CL_CONFIG_CPU_TBB_NUM_WORKERS", "POCL_MAX_PTHREAD_COUNT"):
        os.environ[variable] = str(threads)
    with tempfile.TemporaryDirectory() as vendors:
        # The .icd file in Intel's wheel names a folder of the machine that built it.
        Path(vendors, "intel.icd").write_text(f"{sys.prefix}/lib/libintelocl.so\n")
        os.environ["OCL_ICD_VENDORS"] = vendors
        try:
            import pyopencl  # It reads the environment.
        except ImportError:
            raise SystemExit(f"pyopencl is missing; {_INSTALL}") from None
        try:
            platforms = {platform.name: platform for platform in pyopencl.get_platforms()}
        except pyopencl.LogicError:  # There are none.
            platforms = {}
    warnings.simplefilter("ignore", pyopencl.CompilerWarning)
    for name in names:
        if PLATFORMS[name] not in platforms:
            raise SystemExit(f"{name}'s OpenCL runtime did not load; {_INSTALL}")
    return [Peer(name, pyopencl, platforms[PLATFORMS[name]]) for name in names]
