"""The CPU, as the pipeline sees it."""

from collections.abc import Sequence

from unwarp.targets.cpu.lowering import CpuKernel, Lowering
from unwarp.targets.cpu.module import write_module
from unwarp.targets.interface import Module, Naming


class CpuTarget(Lowering):
    suffix = ".device.cpp"

    def write(self, kernels: Sequence[tuple[str, CpuKernel]], naming: Naming) -> Module:
        return write_module(kernels, self, naming)
