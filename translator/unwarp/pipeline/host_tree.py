"""The user's files in a tree of their own, edited for the host compiler."""

import os
import re
from pathlib import Path, PurePosixPath

from unwarp.emit.literals import string_literal
from unwarp.host.editing import Editor
from unwarp.ir.unit import Extent
from unwarp.pipeline.inputs import Inputs
from unwarp.pipeline.layout import Layout
from unwarp.port import HostUnit, Source
from unwarp.source.files import SourceFile

_SHARED_ALIGNAS = re.compile(rb"\b__shared__\s+(?:\w+\s+)*?(alignas)\b")


class HostTree:
    """Make all edits through `editor`, then add the units, and then the headers."""

    def __init__(self, inputs: Inputs, *, line_directives: bool) -> None:
        self._inputs = inputs
        self._has_line_directives = line_directives
        self._sources: set[Path] = set()
        self.layout = Layout(inputs.files)
        self.editor = Editor(keeps_line_numbers=line_directives)
        self.files: dict[PurePosixPath, bytes] = {}
        for file in inputs.files.values():
            self._redirect_includes(file)
            for found in _SHARED_ALIGNAS.finditer(file.data):
                self.editor.replace(Extent(file, *found.span(1)), b"UNWARP_ALIGNAS")

    def add_unit(self, source: Source, prelude: bytes, appendix: str) -> HostUnit:
        """A source with a prelude is CUDA, which becomes C++."""
        original = self._inputs.identify(source.path)
        self._sources.add(original)
        text, path = prelude + self._text(self._inputs.files[original]), self.layout.of(original)
        if prelude and path.suffix != ".cpp":
            path = self.layout.claim(original, ".cpp")
        if appendix:
            text = text.removesuffix(b"\n") + b"\n" + appendix.encode()
        self.files[path] = text
        return HostUnit(path, self.layout.include_dirs(source.include_dirs), source.macro_flags)

    def add_headers(self) -> None:
        for path, file in self._inputs.files.items():
            if path not in self._sources or path in self._inputs.headers:
                self.files.setdefault(self.layout.of(path), self._text(file))

    def _redirect_includes(self, file: SourceFile) -> None:
        """Respells the includes that lead out of the tree, such as absolute ones."""
        for include_dirs in self._inputs.include_dirs_of(file.path):
            for directive, header in self._inputs.resolve(file, include_dirs).items():
                folders = [file.path.parent] * directive.is_quoted + [*include_dirs]
                if header in self._inputs.files and not self.layout.finds(
                    directive.name, folders, header
                ):
                    name = os.fsencode(self.layout.path_between(file.path, header))
                    whole = Extent(file, directive.start - 1, directive.end + 1)
                    self.editor.replace(whole, b'"' + name + b'"')

    def _text(self, file: SourceFile) -> bytes:
        directive = f"#line 1 {string_literal(os.fsencode(file.path))}\n".encode()
        return directive * self._has_line_directives + self.editor.result(file)
