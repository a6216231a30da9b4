"""Prepares a program that was written for the MT-3000 to run on the emulator.

Its text stays as it is. Host and device files become one program, so the device's symbols get a
prefix, and each device file ends by registering its kernels.
"""

import os
import subprocess
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from unwarp.build.failures import host_compile_failed
from unwarp.build.platforms import PLATFORMS
from unwarp.build.runtime_files import runtime_folder
from unwarp.pipeline.host_tree import HostTree
from unwarp.pipeline.hthreads_outline import MARKER_FLAGS, Kernel, Outline, outline
from unwarp.pipeline.inputs import Inputs
from unwarp.port import Options, Port, PortedKernel, Source
from unwarp.source.diagnostics import Diagnostic, InvalidInputError, UnsupportedError
from unwarp.source.files import SourceFile, Span
from unwarp.source.includes import scan_includes
from unwarp.source.lexing import tokens

_DEVICE_HEADERS = {"hthread_device.h", "compiler/m3000.h"}
_HEADERS = {"hthread_host.h", *_DEVICE_HEADERS}
_MOST_PARAMETERS = 40  # That UNWARP_EXPORT takes.
# Hosts test for the device's image before they load it, and the emulator needs no such file.
_HOST_PRELUDE = "#pragma redefine_extname access unwarp_mt3000_access\n"
_HOST_FLAGS = ("-gdwarf-4", "-g1", "-fno-optimize-sibling-calls")  # A fault names the call's line.
_DEVICE_FLAGS = ("-flax-vector-conversions",)  # As the vendor's build has it.


def is_hthreads_program(options: Options) -> bool:
    paths = [source.path for source in options.sources]
    if any(path.suffix.lower() == ".cu" for path in paths):
        return False
    files = Inputs(options.sources).files.values()
    return any(map(_is_named_for_device, paths)) or any(_includes(f, _HEADERS) for f in files)


def port_hthreads_program(options: Options) -> Port:
    _refuse_checks(options)
    inputs = Inputs(options.sources)
    files = {source: inputs.files[inputs.identify(source.path)] for source in options.sources}
    outlines = {
        source: _read_device_file(source, options)
        for source, file in files.items()
        if _is_for_device(file)
    }
    symbols = sorted({name for found in outlines.values() for name in found.symbols})
    renaming = "".join(f"#pragma redefine_extname {name} unwarp_dsp_{name}\n" for name in symbols)

    tree, units = HostTree(inputs, line_directives=options.host_line_directives), []
    for number, source in enumerate(options.sources):
        if source in outlines:
            # Clang renames what follows the pragma, and GCC a lone definition that precedes it.
            unit = tree.add_unit(source, b"", f"\n{renaming}{_exports(outlines[source].kernels)}")
            unit = replace(unit, macro_flags=(*unit.macro_flags, *_DEVICE_FLAGS), is_emulated=True)
            # GCC cannot rename the first symbol of a file.
            prelude = f"const int unwarp_device_file_{number} = 0;\n{renaming}"
        else:
            unit = tree.add_unit(source, b"", "")
            unit = replace(unit, macro_flags=(*unit.macro_flags, *_HOST_FLAGS))
            prelude = _HOST_PRELUDE
        tree.files[unit.path] = prelude.encode() + tree.files[unit.path]
        units.append(unit)
    tree.add_headers()

    kernels = (kernel for found in outlines.values() for kernel in found.kernels)
    return Port(
        tree.files,
        tuple(units),
        device_units=(),
        has_main=any(_names(file, b"main") for file in files.values()),
        kernels=tuple(PortedKernel(k.name, k.span, False, "as written") for k in kernels),
        warnings=(),
        inputs=tuple(inputs.files),
        absent=tuple(inputs.absent),
    )


def _refuse_checks(options: Options) -> None:
    if options.with_reference:
        cause = "an hthreads program has no CUDA kernels to take as a reference"
        remedy = "use plain 'unwarp run': the emulator always checks the device's rules"
        raise InvalidInputError(Diagnostic("bad-usage", cause, remedy))


def _is_named_for_device(path: Path) -> bool:
    return path.name.endswith(".dev.c")


def _is_for_device(file: SourceFile) -> bool:
    if _is_named_for_device(file.path):
        return True
    has_device_code = _includes(file, _DEVICE_HEADERS) or _names(file, b"__global__")
    return file.path.suffix == ".c" and has_device_code and not _names(file, b"main")


def _includes(file: SourceFile, headers: set[str]) -> bool:
    return any(found.name in headers for found in scan_includes(file))


def _names(file: SourceFile, word: bytes) -> bool:
    return word in file.data and any(token.text == word for token in tokens(file.data))


def _preprocessed(source: Source, options: Options) -> str:
    platform = PLATFORMS["mt3000"]
    command = [
        *(*options.compiler, "-E", "-w", "-x", "c", *MARKER_FLAGS, *platform.macros),
        *(f"-isystem{runtime_folder() / folder}" for folder in platform.header_dirs),
        *(f"-I{folder}" for folder in source.include_dirs),
        *(*source.macro_flags, *options.compiler_flags, str(source.path)),
    ]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if result.returncode != 0:
        error = host_compile_failed(result.stderr, Path(os.devnull))
        remedy = "correct it, or pass the -I and -D flags of its build"
        raise InvalidInputError(replace(error, code="invalid-source", remedy=remedy))
    return result.stdout


def _read_device_file(source: Source, options: Options) -> Outline:
    found = outline(_preprocessed(source, options))
    refusals = [*map(_inline_assembly, found.assembly), *_crowded(found.kernels)]
    if refusals:
        raise UnsupportedError(*refusals)
    return found


def _inline_assembly(span: Span) -> Diagnostic:
    cause = "the emulator cannot run inline MT-3000 assembly"
    remedy = "write it in C, with the intrinsics of <compiler/m3000.h>"
    return Diagnostic("unsupported-assembly", cause, remedy, span)


def _crowded(kernels: Iterable[Kernel]) -> list[Diagnostic]:
    return [
        Diagnostic(
            "unsupported-api",
            f"'{kernel.name}' has {count} parameters, and the emulator passes {_MOST_PARAMETERS}",
            "pass some of them in a buffer",
            kernel.span,
        )
        for kernel in kernels
        if (count := len(kernel.parameter_types)) > _MOST_PARAMETERS
    ]


def _exports(kernels: Iterable[Kernel]) -> str:
    lines = (f"UNWARP_EXPORT({', '.join((k.name, *k.parameter_types))});\n" for k in kernels)
    return f"#include <hthread_emulator.h>\n{''.join(lines)}"
