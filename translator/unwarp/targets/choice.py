"""Finds a target by its name. Each is imported only when it is wanted."""

from typing import Any

from unwarp.port import Options
from unwarp.targets.description import Description
from unwarp.targets.interface import Lowering, TunedKernel


def lowering_for(options: Options) -> Lowering[Any]:
    if options.target == "mt3000":
        from unwarp.targets.mt3000.target import Mt3000Target

        return Mt3000Target(fuses=options.fmad)
    if options.target != "cpu":
        from unwarp.targets.xpu.target import XpuTarget

        return XpuTarget(options.target, fuses=options.fmad)
    from unwarp.targets.cpu.target import CpuTarget

    return CpuTarget()


def describe(kernel: TunedKernel) -> Description:
    from unwarp.targets.cpu.description import describe_cpu_kernel
    from unwarp.targets.cpu.lowering import CpuKernel
    from unwarp.targets.scratchpad.description import describe_scratchpad_kernel
    from unwarp.targets.scratchpad.target import ScratchpadKernel

    if isinstance(kernel, CpuKernel):
        return describe_cpu_kernel(kernel)
    assert isinstance(kernel, ScratchpadKernel)
    return describe_scratchpad_kernel(kernel)
