"""Runs a problem's CUDA source through unwarp."""

import unwarp

from .problem import KERNELS, Problem
from .timing import Run


def ported_run(name: str, problem: Problem) -> Run:
    module = unwarp.load(KERNELS / f"{name}.cu")
    calls = [
        (module[launch.kernel][launch.grid, launch.block, launch.shared_bytes], launch.arguments)
        for launch in problem.launches
    ]

    def run() -> None:
        for kernel, arguments in calls:
            kernel(*arguments)

    return run
