"""Writes a file's kernels in the XPU's dialect, with the host code that launches them."""

from collections.abc import Sequence
from functools import partial

from unwarp.emit.dialects import Dialect
from unwarp.ir.types import Space
from unwarp.passes.scratchpad.arguments import Argument
from unwarp.source.files import plain_text
from unwarp.source.templating import render
from unwarp.targets.interface import Module, Naming
from unwarp.targets.scratchpad.launchers import write_launchers
from unwarp.targets.scratchpad.listing import print_code
from unwarp.targets.scratchpad.target import ScratchpadKernel, ScratchpadTarget
from unwarp.targets.xpu.machine import XPU2, XPU3, Xpu

_DIALECT = Dialect(
    is_plain=True,
    has_narrow_long=True,
    spaces={
        **dict.fromkeys((None, Space.GLOBAL, Space.ANY), "_global_ptr_"),
        Space.SHARED: "_shared_ptr_",
    },
    aligned="__local__ __simd__",
    reserved=frozenset({"float32x16_t", "merge_results", "launch_of"}),
)


class XpuTarget(ScratchpadTarget):
    suffix = ".xpu"

    def __init__(self, name: str, *, fuses: bool) -> None:
        super().__init__(partial(Xpu, {"xpu2": XPU2, "xpu3": XPU3}[name]), fuses=fuses)

    def write(self, kernels: Sequence[tuple[str, ScratchpadKernel]], naming: Naming) -> Module:
        listing = print_code(
            kernels, self.helpers, _DIALECT, "", line_directives=naming.line_directives
        )
        launchers, descriptors = write_launchers(kernels, listing, _start, knows_records=True)
        text = render(
            "xpu/kernels.xpu.j2",
            source_name=plain_text(naming.source_name),
            device=self.device.name,
            namespace=naming.namespace,
            code=listing.code,
            launchers=launchers,
            descriptors=descriptors,
        )
        return Module(text, listing.exports)


def _start(name: str, arguments: Sequence[tuple[Argument, str]]) -> str:
    values = ", ".join(value for _, value in arguments)
    return f"UNWARP_XPU_LAUNCH(unwarp_device::{name}, launch, {values});"
