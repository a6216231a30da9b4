"""Turns parsed arguments into what the translator and the build are asked to do."""

import os
import re
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

from unwarp.build.compilers import find_cxx
from unwarp.build.flags import BuildSettings
from unwarp.cli.arguments import usage_error
from unwarp.cli.compile_commands import flags_for, read_database
from unwarp.cli.folders import SOURCE_SUFFIXES, is_source
from unwarp.cli.nvcc_flags import CompileFlags, absolute
from unwarp.port import Options, Source
from unwarp.source.diagnostics import Diagnostic, Severity
from unwarp.source.reading import check_readable
from unwarp.source.rendering import display_path

# The runtime takes the place of these.
_VENDOR_LIBRARIES = ("cuda", "cudart", "cudart_static", "cudadevrt", "nvToolsExt", "xpurt")


@dataclass(frozen=True, slots=True)
class Request:
    options: Options
    settings: BuildSettings
    warnings: tuple[Diagnostic, ...]


def make_request(arguments: Namespace) -> Request:
    if arguments.strict and arguments.fibers:
        raise usage_error("--strict forbids what --fibers asks for", "leave out one of them")
    given = _given_flags(arguments)
    recorded = _sources_with_recorded_flags(arguments)
    sources = tuple(
        Source(
            path,
            tuple(dict.fromkeys([*given.include_dirs, *flags.include_dirs])),
            (*flags.macro_flags, *given.macro_flags),
        )
        for path, flags in recorded.items()
    )
    standard = given.standard or max(flags.standard or "c++17" for flags in recorded.values())
    distinct = dict.fromkeys(tuple(flags.compiler_flags) for flags in recorded.values())
    compiler_flags = (*(flag for flags in distinct for flag in flags), *given.compiler_flags)
    recorded_fmad = all(flags.fmad is not False for flags in recorded.values())
    fmad, target = recorded_fmad if given.fmad is None else given.fmad, arguments.targets[0]
    if arguments.fibers and set(arguments.targets) != {"cpu"}:
        raise usage_error("only the CPU has fibers", "leave out --fibers, or use -t cpu")
    options = Options(
        sources=sources,
        compiler=find_cxx().command,
        target=target,
        standard=standard,
        compiler_flags=compiler_flags,
        strict=arguments.strict,
        fibers=arguments.fibers,
        # An emulator's faults point at the user's source.
        line_directives=arguments.debug or (arguments.command == "run" and target != "cpu"),
        fmad=fmad,
        host_line_directives=arguments.debug or arguments.command == "run",
    )
    settings = BuildSettings(
        name=sources[0].path.stem,
        standard=standard,
        host_optimisation=arguments.level and f"-O{arguments.level}",
        debug=arguments.debug,
        fmad=fmad,
        target=target,
        plain_lanes=arguments.lanes == "plain",
        compiler_flags=compiler_flags,
        libraries=_libraries(arguments.libraries),
        library_dirs=tuple(absolute(Path.cwd(), name) for name in arguments.library_dirs),
    )
    goes_to_nvcc = arguments.command == "record" and arguments.on == "gpu"
    warnings = () if goes_to_nvcc else _ignored_flags_warning(arguments.ignored)
    return Request(options, settings, warnings)


def _given_flags(arguments: Namespace) -> CompileFlags:
    flags = CompileFlags(Path.cwd())
    for value in arguments.include_dirs:
        flags.add_include_dirs(value)
    for flag in arguments.macro_flags:
        flags.add_macros(flag)
    for value in arguments.compiler_flags:
        flags.add_compiler_flags(value)
    if arguments.standard is not None:
        flags.set_standard(arguments.standard)
    if arguments.fmad is not None:
        flags.fmad = arguments.fmad == "true"
    return flags


def _sources_with_recorded_flags(arguments: Namespace) -> dict[Path, CompileFlags]:
    here = Path.cwd()
    paths = [absolute(here, name) for name in arguments.sources]
    commands = None
    if arguments.database is not None:
        commands = read_database(absolute(here, arguments.database))
        paths = paths or [c.source for c in commands if is_source(c.source)]
    if not paths:
        raise usage_error("no source files", f"name them: unwarp {arguments.command} kernel.cu")
    distinct: dict[str, Path] = {}
    for path in paths:
        if not is_source(path):
            remedy = (
                f"name {', '.join(SOURCE_SUFFIXES)} files; pass libraries with -l and -L, "
                "and a program's own arguments after '--'"
            )
            raise usage_error(f"'{display_path(path)}' is not a source file", remedy)
        check_readable(path)
        distinct.setdefault(os.path.realpath(path), path)
    return {
        path: CompileFlags(here) if commands is None else flags_for(path, commands)
        for path in distinct.values()
    }


def _libraries(values: list[str]) -> tuple[str, ...]:
    names = [name for value in values for name in value.split(",")]
    for name in names:
        if not re.fullmatch(r":?[\w.+-]+", name):
            remedy = "for DIR/libNAME.a or DIR/libNAME.so, write -L DIR -l NAME"
            raise usage_error(f"'{name}' is not the name of a library", remedy)
    return tuple(name for name in names if name not in _VENDOR_LIBRARIES)


def _ignored_flags_warning(flags: list[str]) -> tuple[Diagnostic, ...]:
    message = f"these flags have no effect without a GPU: {' '.join(flags)}"
    warning = Diagnostic("ignored-flag", message, "leave them out", severity=Severity.WARNING)
    return (warning,) if flags else ()
