"""Translates a program: reads it, ports its kernels, and assembles the tree."""

from dataclasses import replace
from functools import partial

from unwarp.frontend.parse import system_include_dirs
from unwarp.host.registration import original_names
from unwarp.ir.unit import Fallback, KernelInstance, Unit
from unwarp.pipeline.assembly import Assembly
from unwarp.pipeline.catalog import Catalog
from unwarp.pipeline.inputs import Inputs
from unwarp.pipeline.isolation import PARSING, Progress, run_isolated, too_deep
from unwarp.pipeline.outcomes import PortedUnit, fiber_warnings, remarks, summaries
from unwarp.pipeline.parsing import parse_all
from unwarp.pipeline.reference import write_reference
from unwarp.port import Options, OriginalUnit, Port, Source
from unwarp.source.diagnostics import (
    InvalidInputError,
    Severity,
)
from unwarp.targets.choice import lowering_for
from unwarp.targets.interface import TunedKernel


def translate(options: Options, progress: Progress) -> Port:
    """Raises a PortError for input that is wrong, or that the target cannot take."""
    return run_isolated(partial(_translate, options), progress)


def _translate(options: Options, progress: Progress) -> Port:
    system = system_include_dirs(options.compiler)
    sources = [
        replace(
            source, include_dirs=tuple(d for d in source.include_dirs if d.resolve() not in system)
        )
        for source in options.sources
    ]
    inputs = Inputs(sources)
    progress(PARSING)
    readers = parse_all(sources, inputs, options)

    ported = []
    for source, reader in zip(sources, readers, strict=True):
        progress(f"Porting {source.path.name}")
        try:
            ported.append(_port_unit(source, inputs.is_cuda(source), reader.read(), options))
        except RecursionError:
            cause = f"the device code in '{source.path.name}' has too many levels"
            raise InvalidInputError(too_deep(cause)) from None
    warnings = (*fiber_warnings(ported, options), *remarks(ported, Severity.WARNING))
    catalog = Catalog(ported)
    assembly = Assembly(inputs, ported, catalog, options)
    surveys, reference = {}, None
    if options.with_reference:
        surveys = {instance: instance.survey() for unit in ported for instance in unit.outcomes}
        reference = write_reference(inputs, ported, catalog, surveys)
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


def _port_unit(source: Source, is_cuda: bool, unit: Unit, options: Options) -> PortedUnit:
    lowering = lowering_for(options)
    outcomes: dict[KernelInstance, TunedKernel | Fallback] = {}
    for instance in unit.instances:
        if options.fibers:
            outcomes[instance] = Fallback(None, instance.definition.span)
        elif instance.kernel is not None:
            outcomes[instance] = lowering.lower(instance.kernel)
        else:
            assert instance.fallback is not None
            outcomes[instance] = instance.fallback
    return PortedUnit(source, is_cuda, unit, lowering, outcomes)
