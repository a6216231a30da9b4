"""Writes the device file: all the ported kernels of one source file."""

from collections.abc import Sequence

from unwarp.emit.functions import FunctionPrinter
from unwarp.emit.literals import string_literal
from unwarp.emit.names import Names, identifier
from unwarp.emit.records import print_records
from unwarp.emit.writer import Writer
from unwarp.ir import walk
from unwarp.ir.nodes import Function
from unwarp.source.files import plain_text
from unwarp.source.templating import render
from unwarp.targets.cpu.lowering import CpuKernel, Lowering
from unwarp.targets.interface import Module, Naming


def write_module(
    kernels: Sequence[tuple[str, CpuKernel]], lowering: Lowering, naming: Naming
) -> Module:
    names, exported = Names(), Names()
    helpers = [helper for clones in lowering.clones.values() for helper in clones.finished]
    records = Writer(line_directives=False)
    versions = (f for _, kernel in kernels for f in (kernel.any_shape, kernel.function) if f)
    print_records([*helpers, *versions], records, names)
    exports = tuple(exported.declare(kernel.function, identifier(name)) for name, kernel in kernels)

    sections, descriptors = [], []
    for width, clones in lowering.clones.items():
        own = [(name, kernel) for name, kernel in kernels if kernel.plan.width == width]
        if not own:
            continue
        out = Writer(line_directives=naming.line_directives)
        with names.scope():
            printer = FunctionPrinter(out, names, f"unwarp::lanes{width}")
            _print_helpers(clones.finished, printer, out, names)
            for name, kernel in own:
                function = names.declare(kernel.function, exported[kernel.function])
                if kernel.any_shape is not None:
                    names.declare(kernel.any_shape, f"{function}_of_any_shape")
                    _print_function(name, kernel.any_shape, printer, out)
                _print_function(name, kernel.function, printer, out)
                descriptors.append(
                    {
                        "export": exported[kernel.function],
                        "function": f"gangs_of_{width}::{function}",
                        "name": string_literal(name.encode()),
                        "kernel": kernel,
                    }
                )
        sections.append({"width": width, "code": out.text()})
    text = render(
        "cpu/device.cpp.j2",
        source_name=plain_text(naming.source_name),
        namespace=naming.namespace,
        records=records.text(),
        sections=sections,
        descriptors=descriptors,
    )
    return Module(text, exports)


def _print_helpers(
    helpers: list[Function], printer: FunctionPrinter, out: Writer, names: Names
) -> None:
    for helper in helpers:
        names.declare(helper, helper.name)
    declared: set[Function] = set()
    for helper in helpers:
        declared.add(helper)
        for call in walk.calls(helper.body):
            if isinstance(call.callee, Function) and call.callee not in declared:
                declared.add(call.callee)
                out.blank()
                printer.prototype(call.callee)
        _print_function(helper.name, helper, printer, out)


def _print_function(name: str, function: Function, printer: FunctionPrinter, out: Writer) -> None:
    out.blank()
    if not function.is_library:
        out.comment(f"// {plain_text(name)}, from {function.span.file_name}:{function.span.line}")
    printer.definition(function)
