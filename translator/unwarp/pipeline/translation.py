"""Translates a program: reads it, ports its kernels, and assembles the tree."""

import sys
import threading
from collections.abc import Callable
from dataclasses import replace

from unwarp.frontend.parse import system_include_dirs
from unwarp.ir.unit import Fallback, KernelInstance, Unit
from unwarp.pipeline.assembly import Assembly, PortedUnit
from unwarp.pipeline.inputs import Inputs
from unwarp.pipeline.outcomes import fiber_warnings, summaries
from unwarp.pipeline.parsing import parse_all
from unwarp.port import Options, Port, Source
from unwarp.source.diagnostics import (
    Diagnostic,
    InvalidInputError,
)
from unwarp.targets.cpu.lowering import CpuKernel, Lowering

# Long chains of `+` or `else if` are deep trees, and we walk trees recursively.
_RECURSION_LIMIT = 20_000
_STACK_BYTES = 512 << 20


def translate(options: Options, progress: Callable[[str], None]) -> Port:
    outcome: list[Port | BaseException] = []

    def work() -> None:
        try:
            outcome.append(_translate(options, progress))
        except BaseException as error:
            outcome.append(error)

    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    usual_stack = threading.stack_size(_STACK_BYTES)
    worker = threading.Thread(target=work, daemon=True)  # An interrupt need not wait for it.
    worker.start()
    threading.stack_size(usual_stack)
    worker.join()
    if isinstance(outcome[0], BaseException):
        raise outcome[0]
    return outcome[0]


def _translate(options: Options, progress: Callable[[str], None]) -> Port:
    system = system_include_dirs(options.compiler)
    sources = [
        replace(
            source, include_dirs=tuple(d for d in source.include_dirs if d.resolve() not in system)
        )
        for source in options.sources
    ]
    inputs = Inputs(sources)
    progress("Parsing")
    readers = parse_all(sources, inputs, options)

    ported = []
    for source, reader in zip(sources, readers, strict=True):
        progress(f"Porting {source.path.name}")
        try:
            ported.append(_port_unit(source, inputs.is_cuda(source), reader.read(), options))
        except RecursionError:
            raise InvalidInputError(
                Diagnostic(
                    "nesting-too-deep",
                    f"the device code in '{source.path.name}' nests too deeply",
                    "split its longest expression or chain of statements",
                )
            ) from None
    warnings = fiber_warnings(ported, options)
    assembly = Assembly(inputs, ported, options)
    return Port(
        assembly.files,
        assembly.host_units,
        assembly.device_units,
        any(unit.unit.has_main for unit in ported),
        summaries(ported),
        warnings,
        tuple(inputs.files),
        tuple(inputs.absent),
    )


def _port_unit(source: Source, is_cuda: bool, unit: Unit, options: Options) -> PortedUnit:
    lowering = Lowering()
    outcomes: dict[KernelInstance, CpuKernel | Fallback] = {}
    for instance in unit.instances:
        if options.fibers:
            outcomes[instance] = Fallback(None, instance.definition.span)
        elif instance.kernel is not None:
            outcomes[instance] = lowering.lower(instance.kernel)
        else:
            assert instance.fallback is not None
            outcomes[instance] = instance.fallback
    return PortedUnit(source, is_cuda, unit, lowering, outcomes)
