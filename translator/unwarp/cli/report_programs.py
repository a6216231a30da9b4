"""Turns the paths that `unwarp report` is given into programs, each as `port` would take it."""

import os
import shlex
from argparse import Namespace
from collections import Counter
from dataclasses import replace
from pathlib import Path

from unwarp.build.compilers import find_cxx
from unwarp.build.platforms import PLATFORMS
from unwarp.build.runtime_files import runtime_folder
from unwarp.cli.arguments import usage_error
from unwarp.cli.compile_commands import Database, read_database
from unwarp.cli.folders import SOURCE_SUFFIXES, find_sources, is_source
from unwarp.cli.nvcc_flags import CompileFlags, absolute
from unwarp.cli.request import make_request
from unwarp.cli.sources import not_recorded
from unwarp.frontend.parse import system_include_dirs
from unwarp.report.model import Program, Report
from unwarp.report.projects import Project
from unwarp.source.diagnostics import Diagnostic, InvalidInputError, PortError
from unwarp.source.reading import check_readable
from unwarp.source.rendering import display_path


def find_programs(arguments: Namespace) -> Report:
    """Nothing is known yet of how they port."""
    here = Path.cwd()
    paths = [absolute(here, name) for name in arguments.sources]
    if not paths and arguments.database is None:
        raise usage_error("no sources", "name a folder or files: unwarp report .")
    given = CompileFlags(here)
    for value in arguments.include_dirs:
        given.add_include_dirs(value)
    project = Project(filter(os.path.isdir, paths), _provided_include_dirs())
    notices: list[Diagnostic] = []
    sources = project.units(_sources_in(paths, notices), given.include_dirs)
    if arguments.database is not None:
        sources = _in_database(absolute(here, arguments.database), paths, sources, notices)
    if not sources:
        remedy = f"name {', '.join(SOURCE_SUFFIXES)} files, or a folder that has some"
        raise InvalidInputError(*notices, Diagnostic("no-sources", "no source was found", remedy))

    groups, programs = project.programs(sources), []
    all_guessed: dict[Path, Diagnostic] = {}
    for name, group in zip(_names(groups), groups, strict=True):
        guessed = (
            {} if arguments.database else project.guess_include_dirs(group, given.include_dirs)
        )
        own = Namespace(**vars(arguments))
        own.sources = list(map(str, group))
        own.include_dirs = [*arguments.include_dirs, *map(str, guessed)]
        request = make_request(own)
        depends = [
            project.depends_on_target(s.path, s.include_dirs) for s in request.options.sources
        ]
        command = _port_command(own)
        programs.append(Program(name, request.options, request.settings, command, any(depends)))
        notices += request.warnings
        all_guessed = guessed | all_guessed
    notices += (*all_guessed.values(), *project.unread_kernels())
    first, *others = paths or [absolute(here, arguments.database)]
    title = _title(first) + f" and {len(others)} more" * bool(others)
    return Report(title, tuple(dict.fromkeys(arguments.targets)), programs, notices)


def _provided_include_dirs() -> list[Path]:
    own = (runtime_folder() / name for each in PLATFORMS.values() for name in each.header_dirs)
    return [*dict.fromkeys(own), *system_include_dirs(find_cxx().command)]


def _sources_in(paths: list[Path], notices: list[Diagnostic]) -> list[Path]:
    """A path that names nothing is a mistake in the command. Other trouble goes in the report."""
    sources: dict[str, Path] = {}
    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112 - this one survives a lack of permission.
            found = find_sources(path)
            notices += found.passed_over
            for source in found.sources:
                sources.setdefault(os.path.realpath(source), source)
            continue
        check_readable(path)
        if not is_source(path):
            remedy = f"name {', '.join(SOURCE_SUFFIXES)} files, or folders"
            raise usage_error(f"'{display_path(path)}' is not a source file", remedy)
        sources.setdefault(os.path.realpath(path), path)
    return list(sources.values())


def _in_database(
    file: Path, paths: list[Path], sources: list[Path], notices: list[Diagnostic]
) -> list[Path]:
    """Leaves out what the build does not compile, and what has an entry that cannot be used."""
    commands = read_database(file)
    database = Database(commands)
    notices += (not_recorded(source) for source in sources if source not in database)
    recorded = (command.source for command in commands if is_source(command.source))
    wanted = [s for s in recorded if not paths or any(map(s.is_relative_to, paths))]
    usable = []
    for source in {os.path.realpath(s): s for s in (*wanted, *sources) if s in database}.values():
        try:
            check_readable(source)
            database.flags(source)
            usable.append(source)
        except PortError as error:
            notices += (_left_out(found, source) for found in error.diagnostics)
    return sorted(usable)


def _left_out(found: Diagnostic, source: Path) -> Diagnostic:
    if found.code == "missing-file":
        message = f"the compilation database is stale: '{display_path(source)}' does not exist"
        return Diagnostic("bad-compile-commands", message, "generate it again")
    return replace(found, message=f"'{display_path(source)}' is left out: {found.message}")


def _names(groups: list[list[Path]]) -> list[str]:
    """A program goes by its folder, or by its first source where that would not tell it apart."""
    folders = [Path(os.path.commonpath([source.parent for source in group])) for group in groups]
    uses = Counter(folders)
    return [
        _title(folder if uses[folder] == 1 and len(group) > 1 else group[0])
        for folder, group in zip(folders, groups, strict=True)
    ]


def _title(path: Path) -> str:
    is_here = path == Path.cwd()
    return (path.name if is_here else "") or display_path(path)


def _port_command(arguments: Namespace) -> str:
    def shown(name: str) -> str:
        path = Path(name)
        text = str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else name
        return f"./{text}" if text.startswith("-") else text

    words = ["unwarp", "port", *map(shown, arguments.sources)]
    words += ["-p", shown(arguments.database)] if arguments.database else []
    words += [f"-I{shown(folder)}" for folder in arguments.include_dirs] + arguments.macro_flags
    words += [f"-Xcompiler={flags}" for flags in arguments.compiler_flags]
    words += [f"-std={arguments.standard}"] * bool(arguments.standard)
    words += [f"--fmad={arguments.fmad}"] * bool(arguments.fmad)
    words += ["--strict"] * arguments.strict + ["--fibers"] * arguments.fibers
    return shlex.join(words)
