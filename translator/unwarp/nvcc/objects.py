"""Turns a CUDA source into one object file, with its host code and its kernels."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from unwarp.build.compilers import binary_tool, find_cxx
from unwarp.build.fingerprints import file_digest
from unwarp.build.flags import BuildSettings
from unwarp.build.linking import device_units, gather, host_units, merge_objects
from unwarp.build.objects import compile_units
from unwarp.build.programs import Job, Made, Recipe
from unwarp.build.tree import write_files
from unwarp.nvcc.records import Compilation, Record, Relocatable, record_source
from unwarp.port import Options, Source
from unwarp.products import build
from unwarp.source.diagnostics import Diagnostic

# Objects are edited after they are compiled. And the host compiler also sees device code, which
# nvcc would have hidden from it, so its warnings must not stop a build that nvcc finishes.
_LAST_HOST_FLAGS = ("-fno-lto", "-Wno-error")


def compile_object(
    compilation: Compilation, destination: Path, *, is_relocatable: bool
) -> Sequence[Diagnostic]:
    """Gives the warnings."""
    record = Record(compilation)
    if is_relocatable:
        from unwarp.pipeline.translation import read_links  # Loads libclang.

        links, inputs = read_links(_options(record))
        relocatable = Relocatable(links, {str(path): file_digest(path) for path in inputs})
        record = Record(compilation, relocatable, links.waits_for_others)
    if record.is_waiting:
        _compile_record(record, destination)
        return ()
    return make_code(record, (), destination)


def make_code(
    record: Record, providers: tuple[Source, ...], destination: Path
) -> Sequence[Diagnostic]:
    """`providers` define the device code that the record's source only declares."""
    compilation, record = record.compilation, replace(record, is_waiting=False)
    settings = BuildSettings(
        name="object.o",
        standard=compilation.standard,
        host_optimisation="-O0",  # As with nvcc, unless the host's flags say otherwise.
        debug=compilation.debugs_kernels,
        fmad=compilation.fmad,
        compiler_flags=compilation.host_flags,
        target=compilation.target,
    )
    recipe = Recipe(f"object, {record_source(record)}", partial(_make, record=record))
    options = replace(_options(record), providers=providers)
    program = build(options, settings, recipe, lambda _step: None)
    shutil.copyfile(program.product, destination)
    return program.warnings


def _options(record: Record) -> Options:
    compilation = record.compilation
    return Options(
        sources=(compilation.source,),
        compiler=find_cxx().command,
        target=compilation.target,
        standard=compilation.standard,
        compiler_flags=compilation.host_flags,
        line_directives=compilation.debugs_kernels or compilation.target != "cpu",
        host_line_directives=True,
        fmad=compilation.fmad,
        is_relocatable=record.relocatable is not None,
    )


def _make(job: Job, record: Record) -> Made:
    tree, scratch = job.folder / "tree", job.folder / "objects"
    write_files(tree, job.port.files)
    # Whoever names a processor may be building for another machine.
    processor = [f for f in job.settings.compiler_flags if f.startswith(("-march=", "-mcpu="))]
    units = host_units(job.port.host_units, job.settings, tree, _LAST_HOST_FLAGS)
    units += device_units(job.port.device_units, job.settings, tree, ("-fPIC", *processor))
    objects, made = gather(job, tree, compile_units(job.cache, tree, units, scratch))
    if record.relocatable is None:
        _make_private({variable.name for variable in job.port.interface.variables}, objects[0])
    _compile_record(replace(record, shared_kernels=job.port.shared_kernels), scratch / "record.o")
    merge_objects([*objects, scratch / "record.o"], job.product)
    shutil.rmtree(scratch)
    return made


def _make_private(variables: set[str], host_object: Path) -> None:
    """Without -rdc each file has its own device variables, so a header may define one."""
    if not variables:
        return
    listing = partial(binary_tool, "nm", "--no-sort", "--defined-only", "--extern-only")
    pairs = zip(
        listing(host_object).split("\n"), listing("-C", host_object).split("\n"), strict=True
    )
    flags = []
    for raw, readable in pairs:
        _, kind, name = readable.split(" ", 2)
        if kind in "BDR" and name in variables:
            flags.append(f"--localize-symbol={raw.split()[-1]}")
    binary_tool("objcopy", *flags, host_object)


def _compile_record(record: Record, destination: Path) -> None:
    source = destination.with_suffix(".record.cpp")
    source.write_text(record_source(record))
    compiled, output = find_cxx().run("-fPIC", "-c", source, "-o", destination)
    if not compiled:
        raise RuntimeError(f"an object's record does not compile:\n{output}")
