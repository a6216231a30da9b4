"""Gathers the edits to the user's files. A header is edited once, whoever includes it."""

import re
from collections import defaultdict

from unwarp.ir.unit import Extent
from unwarp.source.diagnostics import Diagnostic, UnsupportedError
from unwarp.source.edits import Edit, apply_edits
from unwarp.source.files import SourceFile
from unwarp.source.lines import directive_name, logical_lines

_DEFINE = re.compile(rb"\s*#\s*define\b")
_CONDITIONALS = {b"if": 1, b"ifdef": 1, b"ifndef": 1, b"elif": 0, b"else": 0, b"endif": -1}


class Editor:
    def __init__(self, *, keeps_line_numbers: bool) -> None:
        self.keeps_line_numbers = keeps_line_numbers
        self._edits: dict[SourceFile, dict[tuple[int, int], bytes]] = defaultdict(dict)

    def replace(self, extent: Extent, text: bytes) -> None:
        """Asking again for the same edit is harmless."""
        missing = extent.text.count(b"\n") - text.count(b"\n")
        if self.keeps_line_numbers and missing > 0:
            text += (b" \\\n" if definition_start(extent) is not None else b"\n") * missing
        if self._edits[extent.file].setdefault((extent.start, extent.end), text) != text:
            raise UnsupportedError(
                Diagnostic(
                    "unsupported-macro",
                    "this code is compiled more than once, and needs a different port each time",
                    "give each version a copy of its own, or make it a template",
                    extent.file.span_at(extent.start),
                )
            )

    def insert(self, file: SourceFile, offset: int, text: bytes) -> None:
        self.replace(Extent(file, offset, offset), text)

    def result(self, file: SourceFile) -> bytes:
        """An edit inside text that another one removes goes with it."""
        kept: list[Edit] = []
        by_position = sorted(self._edits[file].items(), key=lambda item: item[0])
        for (start, end), text in by_position:
            if not kept or start >= kept[-1].end:
                kept.append(Edit(start, end, text))
        return apply_edits(file.data, kept)


def definition_start(extent: Extent) -> int | None:
    """Where the #define starts that holds the extent, if one does."""
    data = extent.file.data
    start = data.rfind(b"\n", 0, extent.start) + 1
    while data[max(start - 80, 0) : start].rstrip(b" \t\n").endswith(b"\\") and start > 0:
        start = data.rfind(b"\n", 0, start - 1) + 1
    return start if _DEFINE.match(data, start, extent.start) else None


def lasting_directives(extent: Extent) -> list[bytes]:
    """The preprocessor lines in the extent that the text after it depends on."""
    text = extent.text
    lines = [
        (name, text[line[0].start : line[-1].end])
        for line in logical_lines(text)
        if (name := directive_name(line)) in (*_CONDITIONALS, b"define", b"undef")
    ]
    depth = 0
    for name, _ in lines:
        step = _CONDITIONALS.get(name or b"")
        if step is None or (depth == 0 and step < 1):
            break
        depth += step
    else:
        if depth == 0:
            return []
    return [line for _, line in lines]
