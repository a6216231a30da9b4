"""Decides which files make up the program, given files, folders and a compilation database."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from unwarp.build.clashes import several_mains
from unwarp.cli.arguments import usage_error
from unwarp.cli.compile_commands import Database, read_database
from unwarp.cli.folders import SOURCE_SUFFIXES, find_sources, is_source
from unwarp.cli.nvcc_flags import CompileFlags
from unwarp.source.diagnostics import Diagnostic, InvalidInputError, PortError, Severity
from unwarp.source.entry_points import surely_defines_main
from unwarp.source.includes import scan_includes
from unwarp.source.reading import check_readable, read_source
from unwarp.source.rendering import display_path


@dataclass(frozen=True, slots=True)
class Selection:
    name: str  # Of the program.
    sources: dict[Path, CompileFlags]  # With the flags that the database gives each.
    warnings: tuple[Diagnostic, ...]


def select_sources(
    paths: Sequence[Path], database_path: Path | None, include_dirs: Sequence[Path]
) -> Selection:
    """Files that are named are always taken. Of the others, only those that belong with them."""
    database = Database(read_database(database_path)) if database_path else None
    folders = [path for path in paths if os.path.isdir(path)]  # noqa: PTH112
    named = _distinct(_named_source(path) for path in paths if path not in folders)
    found, warnings = _walk(folders)
    if database is None:
        included = _included([*named, *found], include_dirs)
        found = [path for path in found if os.path.realpath(path) not in included]
    elif folders or not named:
        recorded = database.sources(folders, found)
        unrecorded = [path for path in found if path not in database]
        included = _included(recorded, include_dirs) if unrecorded else set()
        warnings += [not_recorded(p) for p in unrecorded if os.path.realpath(p) not in included]
        found = recorded

    chosen_main = next(filter(_has_main, named), None) if found else None
    mains = list(filter(_has_main, found))
    if chosen_main:
        found = [path for path in found if path not in mains]
    elif len(mains) > 1:
        raise several_mains(mains)
    sources = _distinct([*named, *found])
    if not sources:
        raise InvalidInputError(*warnings, _nothing_found(folders, database_path))

    name = (chosen_main or sources[0]).stem
    if paths and paths[0] in folders and not chosen_main:
        name = paths[0].name or name
    if database is None:
        flags = {path: CompileFlags(Path.cwd()) for path in sources}
        return Selection(name, flags, tuple(warnings))
    warnings += filter(None, map(database.ambiguity, sources))
    return Selection(name, {path: database.flags(path) for path in sources}, tuple(warnings))


def _named_source(path: Path) -> Path:
    if not is_source(path):
        remedy = (
            f"name {', '.join(SOURCE_SUFFIXES)} files or folders; pass libraries with -l and -L, "
            "and a program's own arguments after '--'"
        )
        raise usage_error(f"'{display_path(path)}' is not a source file or a folder", remedy)
    check_readable(path)
    return path


def _distinct(paths: Iterable[Path]) -> list[Path]:
    by_real_path: dict[str, Path] = {}
    for path in paths:
        by_real_path.setdefault(os.path.realpath(path), path)
    return list(by_real_path.values())


def _walk(folders: Sequence[Path]) -> tuple[list[Path], list[Diagnostic]]:
    """Without a file that cannot be read, the program might link and yet be another."""
    walks = [find_sources(folder) for folder in folders]
    passed_over = [warning for walk in walks for warning in walk.passed_over]
    if lacking := [found for found in passed_over if found.code != "symlink-loop"]:
        raise InvalidInputError(*(replace(found, severity=Severity.ERROR) for found in lacking))
    return _distinct(source for walk in walks for source in walk.sources), passed_over


def _included(sources: Sequence[Path], include_dirs: Sequence[Path]) -> set[str]:
    """The real paths of the files that these include. A source among them is no unit by itself."""
    included, pending = set(), list(sources)
    for path in pending:
        try:
            directives = scan_includes(read_source(path))
        except PortError:  # The translation reports it, if it is really compiled.
            continue
        for directive in directives:
            folders = [path.parent] * directive.is_quoted + [*include_dirs]
            header = next(filter(os.path.isfile, (f / directive.name for f in folders)), None)
            if header is None or os.path.samefile(header, path):  # noqa: PTH121
                continue
            if (real := os.path.realpath(header)) not in included:
                included.add(real)
                pending.append(header)
    return included


def _has_main(path: Path) -> bool:
    return surely_defines_main(read_source(path))


def not_recorded(source: Path) -> Diagnostic:
    message = f"'{display_path(source)}' is left out: the compilation database has no entry for it"
    remedy = "if it belongs to the program, the database is stale: generate it again"
    return Diagnostic("not-in-database", message, remedy, severity=Severity.WARNING)


def _nothing_found(folders: Sequence[Path], database: Path | None) -> Diagnostic:
    places = ", ".join(f"'{display_path(path)}'" for path in (*folders, database) if path)
    remedy = f"name {', '.join(SOURCE_SUFFIXES)} files, or a folder or a database that has some"
    return Diagnostic("no-sources", f"no source was found in {places}", remedy)
