"""Finds the user's files: the sources, and the headers that they may include."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from unwarp.port import Source
from unwarp.source.diagnostics import Diagnostic, InvalidInputError
from unwarp.source.files import SourceFile
from unwarp.source.includes import Include, scan_includes
from unwarp.source.launches import XPU_LAUNCH, rewrite_cuda_syntax
from unwarp.source.lexing import tokens
from unwarp.source.reading import read_source
from unwarp.source.xpu_syntax import rewrite_xpu_syntax, spells_out_global

_DEVICE_CODE = re.compile(rb"\b__global__\b")


class Inputs:
    """Includes are followed in every branch of the preprocessor, so that the port keeps them."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._originals: dict[Path, SourceFile] = {}
        self._aliases: dict[str, Path] = {}  # A file has one path here, however it is reached.
        self._followed: dict[Path, list[tuple[Path, ...]]] = defaultdict(list)
        self._unreadable: dict[Path, InvalidInputError] = {}
        self._rewritten: dict[Path, SourceFile] = {}
        self._appendices = {self.identify(s.path): s.appendix for s in sources if s.appendix}
        self.headers: set[Path] = set()
        self.absent: dict[Path, None] = {}
        for source in sources:
            for folder in source.include_dirs:
                _require_unicode(folder)
            self.add(source.path, source.include_dirs)
            self.require_readable([source.path])
        self._in_xpu_dialect = self._find_xpu_sources()

    def add(self, path: Path, include_dirs: tuple[Path, ...]) -> bool:
        """Reads a file and what it includes. True if that found anything new."""
        known = len(self._originals)
        pending = [self.identify(path)]
        while pending:
            current = pending.pop()
            if include_dirs not in self._followed[current] and self._read(current):
                self._followed[current].append(include_dirs)
                found = self.resolve(self._originals[current], include_dirs)
                headers = [header for header in found.values() if header is not None]
                pending += headers
                self.headers.update(headers)
        if len(self._originals) != known:
            self._rewritten.clear()
        return len(self._originals) != known

    def identify(self, path: Path) -> Path:
        real = os.path.realpath(path)
        plain = os.path.normpath(path)
        return self._aliases.setdefault(
            real, Path(plain if os.path.realpath(plain) == real else real)
        )

    def require_readable(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if error := self._unreadable.get(self.identify(path)):
                raise error

    @property
    def files(self) -> dict[Path, SourceFile]:
        """Every file, with its launches and its `extern __shared__` already rewritten."""
        if not self._rewritten:
            others = list(self._originals.values())
            for_xpu = {path for source in self._in_xpu_dialect for path in self.reached(source)}
            for path, file in self._originals.items():
                if path in for_xpu:
                    file = rewrite_cuda_syntax(rewrite_xpu_syntax(file), others, XPU_LAUNCH)
                else:
                    file = rewrite_cuda_syntax(file, others)
                self._rewritten[path] = file
        return self._rewritten

    def amend(self, files: Iterable[SourceFile]) -> None:
        """Replaces rewritten files, until more are found."""
        self.files.update((file.path, file) for file in files)

    def include_dirs_of(self, path: Path) -> list[tuple[Path, ...]]:
        """The search path of each source that may include the file."""
        return self._followed[path]

    def is_cuda(self, source: Source) -> bool:
        """Or in the XPU's dialect. A .cpp file with kernels in it was meant for `nvcc -x cu`."""
        if source.is_cuda or source.path.suffix.lower() == ".cu" or self.is_xpu(source):
            return True
        return _names_kernels(self._originals[self.identify(source.path)])

    def is_xpu(self, source: Source) -> bool:
        return any(source.path == found.path for found in self._in_xpu_dialect)

    def resolve(
        self, file: SourceFile, include_dirs: tuple[Path, ...]
    ) -> dict[Include, Path | None]:
        """Each #include's file, or None for one that is not the user's."""
        return {found: self._resolve(file, found, include_dirs) for found in scan_includes(file)}

    def reached(self, source: Source) -> list[Path]:
        """The source, and the user's headers that it may include."""
        found = [self.identify(source.path)]
        for path in found:
            headers = self.resolve(self._originals[path], source.include_dirs).values()
            found += {h: None for h in headers if h in self._originals and h not in found}
        return found

    def _find_xpu_sources(self) -> list[Source]:
        files = {s: [self._originals[path] for path in self.reached(s)] for s in self._sources}
        found = [s for s in files if s.path.suffix == ".xpu" or any(map(_is_for_xpu, files[s]))]
        launchers = [
            source
            for source in files
            if source.path.suffix.lower() not in (".cu", ".c")
            and any(map(_names_kernels, files[source]))
        ]
        return found and list(dict.fromkeys(found + launchers))

    def _read(self, path: Path) -> bool:
        _require_unicode(path)
        if path not in self._originals and path not in self._unreadable:
            try:
                appendix = self._appendices.get(path, "").encode()
                self._originals[path] = SourceFile(path, read_source(path).data + appendix)
            except InvalidInputError as error:  # It matters only if its branch is compiled.
                self._unreadable[path] = error
        return path in self._originals

    def _resolve(
        self, file: SourceFile, directive: Include, include_dirs: tuple[Path, ...]
    ) -> Path | None:
        beside = [file.path.parent] if directive.is_quoted else []
        for folder in [*beside, *include_dirs]:
            candidate = folder / directive.name
            if os.path.isfile(candidate):  # noqa: PTH113 - this one survives an overlong name.
                return self.identify(candidate)
            self.absent[candidate] = None
        return None


def _names_kernels(file: SourceFile) -> bool:
    return bool(_DEVICE_CODE.search(file.data)) and any(
        token.text == b"__global__" for token in tokens(file.data)
    )


def _is_for_xpu(file: SourceFile) -> bool:
    """Portable CUDA may include the XPU's headers under an #if, so only certain ones count."""
    return spells_out_global(file) or any(
        include.is_certain and include.name.startswith("xpu/kernel/")
        for include in scan_includes(file)
    )


def _require_unicode(path: Path) -> None:
    """libclang's binding passes names as UTF-8."""
    try:
        str(path).encode()
    except UnicodeError:
        cause = f"the path '{path}' is not valid UTF-8"
        remedy = "rename it, or copy the program to another folder"
        raise InvalidInputError(Diagnostic("unreadable-path", cause, remedy)) from None
