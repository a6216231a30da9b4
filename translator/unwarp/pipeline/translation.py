"""Translates a program: reads it, ports its kernels, and assembles the tree."""

from dataclasses import replace
from functools import partial
from typing import Any

from unwarp.frontend.parse import system_include_dirs
from unwarp.frontend.reader import Reader
from unwarp.host.registration import original_names
from unwarp.ir.unit import Fallback, KernelInstance
from unwarp.pipeline import hthreads
from unwarp.pipeline.assembly import Assembly
from unwarp.pipeline.catalog import Catalog
from unwarp.pipeline.inputs import Inputs
from unwarp.pipeline.isolation import PARSING, Progress, run_isolated, too_deep
from unwarp.pipeline.outcomes import Native, Outcome, PortedUnit, fiber_warnings, remarks, summaries
from unwarp.pipeline.parsing import parse_all
from unwarp.pipeline.reference import write_reference
from unwarp.pipeline.views import in_xpu_dialect, is_xpu_sdk, public_macros
from unwarp.port import Options, OriginalUnit, Port, Source
from unwarp.source.diagnostics import (
    InvalidInputError,
    Severity,
)
from unwarp.targets.choice import lowering_for
from unwarp.targets.interface import Lowering


def translate(options: Options, progress: Progress) -> Port:
    """Raises a PortError for input that is wrong, or that the target cannot take."""
    return run_isolated(partial(_translate, options), progress)


def _translate(options: Options, progress: Progress) -> Port:
    if options.target == "mt3000" and hthreads.is_hthreads_program(options):
        return hthreads.port_hthreads_program(options)
    sources, inputs = gather_inputs(options)
    progress(PARSING)
    readers, of_dialect = parse_all(sources, inputs, options)

    ported = []
    for source, reader in zip(sources, readers, strict=True):
        progress(f"Porting {source.path.name}")
        try:
            ported.append(_port_unit(source, inputs, reader, options))
        except RecursionError:
            cause = f"the device code in '{source.path.name}' has too many levels"
            raise InvalidInputError(too_deep(cause)) from None
    warnings = (*of_dialect, *fiber_warnings(ported, options), *remarks(ported, Severity.WARNING))
    catalog = Catalog(ported)
    assembly = Assembly(inputs, ported, catalog, options)
    surveys, reference = {}, None
    if options.with_reference:
        surveys = {instance: instance.survey() for unit in ported for instance in unit.outcomes}
        reference = write_reference(inputs, ported, catalog, surveys, public_macros(options.target))
    return Port(
        assembly.files,
        assembly.host_units,
        assembly.device_units,
        any(unit.unit.has_main for unit in ported),
        summaries(ported),
        warnings,
        tuple(inputs.files),
        tuple(inputs.absent),
        catalog.interface(surveys),
        reference,
        remarks(ported, Severity.REMARK),
        tuple(
            OriginalUnit(unit.source, unit.is_cuda, *original_names(catalog.entries(unit)))
            for unit in ported
        ),
    )


def gather_inputs(options: Options) -> tuple[list[Source], Inputs]:
    """The sources have the flags with which they are read."""
    sources = [_without_system_dirs(source, options) for source in options.sources]
    inputs = Inputs(sources)
    return [in_xpu_dialect(s, options) if inputs.is_xpu(s) else s for s in sources], inputs


def _without_system_dirs(source: Source, options: Options) -> Source:
    system = system_include_dirs(options.compiler)
    kept = (d for d in source.include_dirs if d.resolve() not in system and not is_xpu_sdk(d))
    return replace(source, include_dirs=tuple(kept))


def _port_unit(source: Source, inputs: Inputs, reader: Reader, options: Options) -> PortedUnit:
    is_native = inputs.is_xpu(source) and options.target != "cpu"
    unit, lowering = reader.read(lowers=not is_native), lowering_for(options)
    outcomes = {i: port_kernel(i, lowering, options, is_native=is_native) for i in unit.instances}
    return PortedUnit(source, inputs.is_cuda(source), unit, lowering, outcomes, is_native)


def port_kernel(
    instance: KernelInstance, lowering: Lowering[Any], options: Options, *, is_native: bool
) -> Outcome:
    if is_native:
        lambda_ = Fallback("a lambda from host code", instance.definition.span)
        return lambda_ if instance.takes_lambda else Native()
    if options.fibers:
        return Fallback(None, instance.definition.span)
    if instance.kernel is None:
        assert instance.fallback is not None
        return instance.fallback
    outcome: Outcome = lowering.lower(instance.kernel)
    return outcome
