"""Prints a file's device code."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from unwarp.emit.dialects import Dialect
from unwarp.emit.functions import FunctionPrinter, print_helpers
from unwarp.emit.names import Names, identifier
from unwarp.emit.records import print_records
from unwarp.emit.writer import Writer
from unwarp.ir import walk
from unwarp.ir.nodes import Call, Function, Intrinsic, Name
from unwarp.source.files import plain_text
from unwarp.targets.scratchpad.target import ScratchpadKernel

# The library's types and constants. Its functions are reserved where the file calls them.
_LIBRARY_NAMES = """
    Addresses Blocks Bytes Cache Dim3 Engine Exchange Extent Failure Grid Launch Line Mirror
    Batch Panel Partials Site Slice Span Stream Strip Strips Tag Team Use Word Words Floats Doubles
    bool true false restrict typeof asm lvector launch call
"""


@dataclass(frozen=True, slots=True)
class Listing:
    code: str
    names: Names
    exports: tuple[str, ...]


def print_code(
    kernels: Sequence[tuple[str, ScratchpadKernel]],
    helpers: list[Function],
    dialect: Dialect,
    prefix: str,
    *,
    line_directives: bool,
) -> Listing:
    """`prefix` keeps the functions' names apart from the library's, and from other files'."""
    versions = [version.function for _, kernel in kernels for version in kernel.versions]
    parts = [part for f in (*helpers, *versions) for part in walk.all_expressions(f.body)]
    called = {
        p.callee.name for p in parts if isinstance(p, Call) and isinstance(p.callee, Intrinsic)
    }
    reserved = {*_LIBRARY_NAMES.split(), *called, *(p.text for p in parts if isinstance(p, Name))}
    names = Names(replace(dialect, reserved=dialect.reserved | reserved))
    exported, out = Names(), Writer(line_directives=line_directives)
    print_records([*helpers, *versions], out, names, prefix)
    printer = FunctionPrinter(out, names, "")
    print_helpers(helpers, printer, out, names, prefix)
    for name, kernel in kernels:
        stem = exported.declare(kernel.general.function, identifier(name))
        for version in kernel.versions:
            is_second = kernel.tuned is not None and version is kernel.general
            names.declare(version.function, prefix + stem + "_in_general" * is_second)
            printer.headed_definition(version.function, plain_text(name))
    exports = tuple(exported[kernel.general.function] for _, kernel in kernels)
    return Listing(out.text(), names, exports)
