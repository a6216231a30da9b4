"""Finds a target by its name."""

from typing import Any

from unwarp.port import Options
from unwarp.targets.cpu.target import CpuTarget
from unwarp.targets.interface import Lowering


def lowering_for(options: Options) -> Lowering[Any]:
    return CpuTarget()
