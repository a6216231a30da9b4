"""Writes a file's kernels in C for the MT-3000, and their launchers in another file."""

from collections.abc import Sequence

from unwarp.emit.dialects import Dialect
from unwarp.emit.types import type_name
from unwarp.emit.writer import Writer
from unwarp.ir.types import Pointer
from unwarp.passes.scratchpad.arguments import Argument
from unwarp.source.files import plain_text
from unwarp.source.templating import render
from unwarp.targets.interface import Module, Naming
from unwarp.targets.mt3000.machine import Mt3000
from unwarp.targets.scratchpad.launchers import write_launchers
from unwarp.targets.scratchpad.listing import print_code
from unwarp.targets.scratchpad.target import ScratchpadKernel, ScratchpadTarget

_DIALECT = Dialect(
    is_c=True, is_plain=True, aligned="_Alignas(8)", reserved=frozenset({"run", "launch_of"})
)


class Mt3000Target(ScratchpadTarget):
    suffix = ".dev.c"

    def __init__(self, *, fuses: bool) -> None:
        super().__init__(Mt3000, fuses=fuses)

    def write(self, kernels: Sequence[tuple[str, ScratchpadKernel]], naming: Naming) -> Module:
        # All of a program's files become one image, and C has no namespaces.
        prefix = f"{naming.namespace}_"
        listing = print_code(
            kernels, self.helpers, _DIALECT, prefix, line_directives=naming.line_directives
        )
        names, exports = listing.names, Writer(line_directives=False)
        for function in (version.function for _, kernel in kernels for version in kernel.versions):
            types = (
                "void*" if isinstance(p.type, Pointer) else type_name(p.type, names)
                for p in function.parameters
            )
            exports.code(f"UNWARP_EXPORT({', '.join([names[function], *types])});")
        launchers, descriptors = write_launchers(kernels, listing, _start, knows_records=False)
        common = {"source_name": plain_text(naming.source_name), "namespace": naming.namespace}
        text = render(
            "mt3000/kernels.dev.c.j2", code=listing.code, exports=exports.text(), **common
        )
        host = render(
            "mt3000/launch.cpp.j2", launchers=launchers, descriptors=descriptors, **common
        )
        return Module(text, listing.exports, host)


def _start(name: str, arguments: Sequence[tuple[Argument, str]]) -> str:
    scalars, pointers = (
        ", ".join(
            value for a, value in arguments if isinstance(a.symbol.type, Pointer) == is_pointer
        )
        for is_pointer in (False, True)
    )
    return f'run(launch, "{name}", {{{scalars}}}, {{{pointers}}});'
