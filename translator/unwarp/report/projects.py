"""Works out, without a build system, which sources make a program and where its headers are."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from unwarp.build.manifest import MANIFEST
from unwarp.report.scanning import functions_in, kernels_in, names_in
from unwarp.source.diagnostics import Diagnostic, PortError, Severity
from unwarp.source.entry_points import surely_defines_main
from unwarp.source.files import SourceFile
from unwarp.source.includes import Include, scan_includes
from unwarp.source.reading import read_source
from unwarp.source.rendering import display_path

_HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc")
# Text that may name a target's macros, headers or dialect. It errs on the side of yes.
_ABOUT_TARGETS = re.compile(
    rb"(?i:xpu|mt?3000|hthread)|\(\(\s*global\b|^\s*#\s*include\s+\w", re.MULTILINE
)


class Project:
    """The files under some folders. `provided` are the folders of the system's headers."""

    def __init__(self, folders: Iterable[Path], provided: Sequence[Path]) -> None:
        self._provided = provided
        self._headers: dict[str, list[Path]] = defaultdict(list)
        for header in sorted({header for folder in folders for header in _headers_under(folder)}):
            self._headers[header.name].append(header)
        self._read = cache(_read)
        self._names, self._functions = cache(names_in), cache(functions_in)
        self._reached: set[str] = set()

    def units(self, sources: Sequence[Path], include_dirs: Sequence[Path]) -> list[Path]:
        """A source that another includes is no unit by itself."""
        included = {
            os.path.realpath(path)
            for source in sources
            for path in self._reach(source, include_dirs)[1:]
        }
        return [s for s in sources if os.path.realpath(s) not in included] or list(sources)

    def programs(self, sources: Sequence[Path]) -> list[list[Path]]:
        """Each source with a `main` comes first in a program. The rest join one, or a library."""
        mains = self._mains(sources)
        mains_under: dict[Path, list[Path]] = defaultdict(list)
        for main in mains:
            for folder in main.parents:
                mains_under[folder].append(main)
        programs: dict[Path | None, list[Path]] = {main: [main] for main in mains}
        contested: dict[Path, list[Path]] = defaultdict(list)  # By the folder with several mains.
        for source in (source for source in sources if source not in programs):
            nearest = next((folder for folder in source.parents if folder in mains_under), None)
            if nearest is None:
                programs.setdefault(None, []).append(source)
            elif len(mains_under[nearest]) == 1:
                programs[mains_under[nearest][0]].append(source)
            else:
                contested[nearest].append(source)
        for folder, others in contested.items():
            beside = [main for main in mains_under[folder] if main.parent == folder]
            for main in beside:
                programs[main] += self._used_by(main, others)
            for source in others:
                if not any(source in programs[main] for main in beside):
                    library = folder.joinpath(*source.parent.relative_to(folder).parts[:1])
                    programs.setdefault(library, []).append(source)
        return sorted(programs.values())

    def guess_include_dirs(
        self, sources: Sequence[Path], given: Sequence[Path]
    ) -> dict[Path, Diagnostic]:
        """The folders to search for headers that are missing otherwise, each with its warning."""
        guessed: dict[Path, Diagnostic] = {}
        while missing := next(self._missing_headers(sources, [*given, *guessed]), None):
            file, include, folder = missing
            message = f"'{include.name}' was found only by searching '{display_path(folder)}'"
            remedy = "pass that folder with -I, which the other commands need; or use -p"
            span = file.span_at(include.start)
            guessed[folder] = Diagnostic("guessed-include", message, remedy, span, Severity.WARNING)
        return guessed

    def depends_on_target(self, source: Path, include_dirs: Sequence[Path]) -> bool:
        """Also takes note of the headers that the source reaches."""
        reached = self._reach(source, include_dirs)
        self._reached.update(map(os.path.realpath, reached))
        is_native = source.name.endswith((".xpu", ".dev.c"))
        return is_native or any(_ABOUT_TARGETS.search(self._read(path).data) for path in reached)

    def unread_kernels(self) -> Iterator[Diagnostic]:
        for header in (header for same in self._headers.values() for header in same):
            is_reached = os.path.realpath(header) in self._reached
            if not is_reached and (kernel := next(kernels_in(self._read(header), ()), None)):
                message = "no source includes this header, so its kernels are not in the report"
                remedy = "include it from a .cu file, or name the folder that its includer searches"
                yield Diagnostic("unread-kernels", message, remedy, kernel.span, Severity.WARNING)

    def _mains(self, sources: Sequence[Path]) -> list[Path]:
        """One under an #if, beside one that is not, is most likely a test that is switched off."""
        certain = [source for source in sources if surely_defines_main(self._read(source))]
        folders = {source.parent for source in certain}
        others = (source for source in sources if source.parent not in folders)
        return certain + [s for s in others if b"main" in self._functions(self._read(s))]

    def _used_by(self, main: Path, others: Sequence[Path]) -> list[Path]:
        """Those that define a function that it names, and so on from there."""
        used = [main]
        for source in used:
            names = self._names(self._read(source)) - {b"main"}
            used += [s for s in others if s not in used and names & self._functions(self._read(s))]
        return sorted(used[1:])

    def _reach(
        self, source: Path, include_dirs: Sequence[Path], *, certain_only: bool = False
    ) -> list[Path]:
        found = {os.path.realpath(source): source}
        pending = [source]
        while pending:
            file = self._read(pending.pop())
            for include in scan_includes(file):
                header = _resolved(include, file, include_dirs)
                is_wanted = include.is_certain or not certain_only
                if header and is_wanted and os.path.realpath(header) not in found:
                    found[os.path.realpath(header)] = header
                    pending.append(header)
        return list(found.values())

    def _missing_headers(
        self, sources: Sequence[Path], include_dirs: Sequence[Path]
    ) -> Iterator[tuple[SourceFile, Include, Path]]:
        """Those that the project has, with the folder to search."""
        for source in sources:
            for file in map(self._read, self._reach(source, include_dirs, certain_only=True)):
                for include in (each for each in scan_includes(file) if each.is_certain):
                    is_found = _resolved(include, file, [*include_dirs, *self._provided])
                    if not is_found and (folder := self._nearest_folder(include.name, source)):
                        yield file, include, folder

    def _nearest_folder(self, name: str, source: Path) -> Path | None:
        """None if two are equally near, since the wrong header would give a wrong report."""
        parts = Path(name).parts
        nearness = {
            header.parents[len(parts) - 1]: len(os.path.commonpath([header, source]))
            for header in self._headers.get(Path(name).name, ())
            if header.parts[-len(parts) :] == parts and len(header.parts) > len(parts)
        }
        nearest = [folder for folder in nearness if nearness[folder] == max(nearness.values())]
        return nearest[0] if len(nearest) == 1 else None


def _resolved(include: Include, file: SourceFile, include_dirs: Sequence[Path]) -> Path | None:
    folders = [*[file.path.parent] * include.is_quoted, *include_dirs]
    candidates = (Path(os.path.normpath(folder / include.name)) for folder in folders)
    return next(filter(os.path.isfile, candidates), None)


def _headers_under(folder: Path) -> Iterator[Path]:
    for parent, subfolders, names in os.walk(folder):
        is_ported_tree = MANIFEST.name in names and Path(parent) != folder
        subfolders[:] = [name for name in subfolders if name[0] != "." and not is_ported_tree]
        headers = (Path(parent, name) for name in names if name.endswith(_HEADER_SUFFIXES))
        yield from filter(os.path.isfile, headers)


def _read(path: Path) -> SourceFile:
    """The translation will say what is wrong with a file that cannot be read."""
    try:
        return read_source(path)
    except PortError:
        return SourceFile(path, b"")
