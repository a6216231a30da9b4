"""Writes the device file: all the ported kernels of one source file."""

from collections.abc import Sequence

from unwarp.emit.functions import FunctionPrinter, print_helpers
from unwarp.emit.literals import string_literal
from unwarp.emit.names import Names, identifier
from unwarp.emit.records import print_records
from unwarp.emit.writer import Writer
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
            print_helpers(clones.finished, printer, out, names)
            for name, kernel in own:
                function = names.declare(kernel.function, exported[kernel.function])
                if kernel.any_shape is not None:
                    names.declare(kernel.any_shape, f"{function}_of_any_shape")
                    printer.headed_definition(kernel.any_shape, plain_text(name))
                printer.headed_definition(kernel.function, plain_text(name))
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
