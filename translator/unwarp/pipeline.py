"""Translates a program: reads it, ports its kernels, and assembles the tree."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from unwarp.assembly import Assembly, PortedUnit
from unwarp.build.cache import Cache, cache_folder
from unwarp.build.runtime_files import runtime_folder
from unwarp.frontend.parse import Request, system_include_dirs
from unwarp.frontend.reader import Reader
from unwarp.inputs import Inputs
from unwarp.ir.unit import Fallback, KernelInstance, Unit
from unwarp.port import Options, Port, PortedKernel, Source
from unwarp.precompiled import make_reader
from unwarp.source.diagnostics import (
    Diagnostic,
    InvalidInputError,
    Severity,
    UnsupportedError,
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
    readers = _parse_all(sources, inputs, options)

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
    warnings = _fiber_warnings(ported, options)
    assembly = Assembly(inputs, ported, options)
    return Port(
        assembly.files,
        assembly.host_units,
        assembly.device_units,
        any(unit.unit.has_main for unit in ported),
        _summaries(ported),
        warnings,
        tuple(inputs.files),
        tuple(inputs.absent),
    )


def _parse_all(sources: list[Source], inputs: Inputs, options: Options) -> list[Reader]:
    cache = Cache(cache_folder())
    while True:
        requests = [
            Request(
                inputs.identify(source.path),
                inputs.is_cuda(source),
                tuple(inputs.files.values()),
                source.include_dirs,
                source.macro_flags,
                options.standard,
                runtime_folder() / "include",
                options.compiler,
                options.compiler_flags,
            )
            for source in sources
        ]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            readers = list(pool.map(lambda request: make_reader(request, inputs, cache), requests))
        # Only Clang can follow `#include MACRO`. What it finds there needs rewriting too.
        has_news = False
        for source, reader in zip(sources, readers, strict=True):
            included = sorted(reader.included_files())
            for path in included:
                has_news |= inputs.add(path, source.include_dirs)
            inputs.require_readable(included)
        if not has_news:
            break
    for request, reader in zip(requests, readers, strict=True):
        if reader.error is not None and (request.is_cuda or not _compiles_anyway(request)):
            raise reader.error
    return readers


def _compiles_anyway(request: Request) -> bool:
    """A file without kernels has only to satisfy the host compiler, which may be less strict."""
    language = ["-x", "c"] if request.is_c else ["-x", "c++", f"-std={request.standard}"]
    command = [
        *(*request.compiler, *language, "-fsyntax-only", "-w", *request.compiler_flags),
        *(*request.macro_flags, *(f"-I{folder}" for folder in request.include_dirs)),
        *("-isystem", str(request.runtime_include_dir), str(request.path)),
    ]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0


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


def _fiber_warnings(ported: list[PortedUnit], options: Options) -> tuple[Diagnostic, ...]:
    """Raises if a kernel cannot go on fibers after all, or if the user forbids it."""
    warnings, obstacles = [], []
    for unit in ported:
        for instance, outcome in unit.outcomes.items():
            if isinstance(outcome, Fallback):
                warnings.append(_fiber_warning(instance, outcome))
                if obstacle := instance.find_fiber_obstacle():
                    obstacles.append(obstacle)
    if options.strict:
        obstacles = obstacles or [replace(w, severity=Severity.ERROR) for w in warnings]
    if obstacles:
        raise UnsupportedError(*dict.fromkeys(obstacles))
    return tuple(dict.fromkeys(warnings))


def _fiber_warning(instance: KernelInstance, fallback: Fallback) -> Diagnostic:
    if fallback.construct is None:
        cause, remedy = "as --fibers asks", "leave out --fibers for the tuned path"
    else:
        cause = f"because it uses {fallback.construct}"
        remedy = "do without that for the tuned path; fibers are slow, and do not saturate casts"
    message = f"'{instance.name}' needs a fiber for each thread, {cause}"
    return Diagnostic("fiber-fallback", message, remedy, fallback.span, Severity.WARNING)


def _summaries(ported: list[PortedUnit]) -> tuple[PortedKernel, ...]:
    summaries = []
    for unit in ported:
        for instance, outcome in unit.outcomes.items():
            if isinstance(outcome, Fallback):
                method = f"fibers: uses {outcome.construct}" if outcome.construct else "fibers"
            else:
                method = outcome.method
            on_fibers = isinstance(outcome, Fallback)
            summaries.append(
                PortedKernel(instance.name, instance.definition.span, on_fibers, method)
            )
    return tuple(dict.fromkeys(summaries))
