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
from unwarp.source.launches import rewrite_cuda_syntax
from unwarp.source.lexing import tokens
from unwarp.source.reading import read_source

_DEVICE_CODE = re.compile(rb"\b__global__\b")


class Inputs:
    """Includes are followed in every branch of the preprocessor, so that the port keeps them."""

    def __init__(self, sources: Sequence[Source]) -> None:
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
            for path, file in self._originals.items():
                self._rewritten[path] = rewrite_cuda_syntax(file, others)
        return self._rewritten

    def include_dirs_of(self, path: Path) -> list[tuple[Path, ...]]:
        """The search path of each source that may include the file."""
        return self._followed[path]

    def is_cuda(self, source: Source) -> bool:
        """A .cpp file with kernels in it was meant for `nvcc -x cu`."""
        data = self._originals[self.identify(source.path)].data
        if source.path.suffix.lower() == ".cu":
            return True
        return bool(_DEVICE_CODE.search(data)) and any(
            t.text == b"__global__" for t in tokens(data)
        )

    def resolve(
        self, file: SourceFile, include_dirs: tuple[Path, ...]
    ) -> dict[Include, Path | None]:
        """Each #include's file, or None for one that is not the user's."""
        return {found: self._resolve(file, found, include_dirs) for found in scan_includes(file)}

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


def _require_unicode(path: Path) -> None:
    """libclang's binding passes names as UTF-8."""
    try:
        str(path).encode()
    except UnicodeError:
        cause = f"the path '{path}' is not valid UTF-8"
        remedy = "rename it, or copy the program to another folder"
        raise InvalidInputError(Diagnostic("unreadable-path", cause, remedy)) from None
