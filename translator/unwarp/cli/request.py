"""Turns parsed arguments into what the translator and the build are asked to do."""

from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

from unwarp.build.compilers import find_cxx
from unwarp.build.flags import BuildSettings
from unwarp.cli.arguments import usage_error
from unwarp.cli.nvcc_flags import CompileFlags, absolute, library_names
from unwarp.cli.sources import Selection, select_sources
from unwarp.port import Options, Source
from unwarp.source.diagnostics import Diagnostic, Severity


@dataclass(frozen=True, slots=True)
class Request:
    options: Options
    settings: BuildSettings
    warnings: tuple[Diagnostic, ...]


def make_request(arguments: Namespace) -> Request:
    if arguments.strict and arguments.fibers:
        raise usage_error("--strict forbids what --fibers asks for", "leave out one of them")
    given = _given_flags(arguments)
    selection = _selection(arguments, given)
    recorded = selection.sources
    sources = tuple(
        Source(
            path,
            tuple(dict.fromkeys([*given.include_dirs, *flags.include_dirs])),
            (*flags.macro_flags, *given.macro_flags),
            is_cuda=flags.is_cuda,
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
        name=selection.name,
        standard=standard,
        host_optimisation=arguments.level and f"-O{arguments.level}",
        debug=arguments.debug,
        fmad=fmad,
        target=target,
        plain_lanes=arguments.lanes == "plain",
        compiler_flags=compiler_flags,
        libraries=library_names(arguments.libraries),
        library_dirs=tuple(absolute(Path.cwd(), name) for name in arguments.library_dirs),
    )
    goes_to_nvcc = arguments.command == "record" and arguments.on == "gpu"
    warnings = () if goes_to_nvcc else _ignored_flags_warning(arguments.ignored)
    return Request(options, settings, (*selection.warnings, *warnings))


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


def _selection(arguments: Namespace, given: CompileFlags) -> Selection:
    if not arguments.sources and arguments.database is None:
        raise usage_error("no source files", f"name them: unwarp {arguments.command} kernel.cu")
    if "" in arguments.sources:  # An unset shell variable must not mean the working folder.
        raise usage_error("a source's name is empty", "name a file or a folder")
    here = Path.cwd()
    database = None if arguments.database is None else absolute(here, arguments.database)
    paths = [absolute(here, name) for name in arguments.sources]
    return select_sources(paths, database, given.include_dirs)


def _ignored_flags_warning(flags: list[str]) -> tuple[Diagnostic, ...]:
    message = f"these flags have no effect without a GPU: {' '.join(flags)}"
    warning = Diagnostic("ignored-flag", message, "leave them out", severity=Severity.WARNING)
    return (warning,) if flags else ()
