"""Removes from host code the __device__ functions that now live in a device file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from unwarp.host.editing import Editor, definition_start, lasting_directives
from unwarp.ir.unit import DeviceFunction, Extent
from unwarp.source.edits import Edit, apply_edits
from unwarp.source.files import SourceFile
from unwarp.source.lexing import TokenKind, tokens

_TAIL = re.compile(rb"\s*;")
_REST_OF_LINE = re.compile(rb"[ \t]*(//[^\n\\]*)?\n([ \t]*\n)?")
_STATEMENT_END = re.compile(rb"(^|[;{}]|\*/|(//|#)[^\n]*)\s*\Z")
_LOOK_BEHIND = 400


def remove_ported_functions(
    editor: Editor,
    functions: Iterable[DeviceFunction],
    files: Sequence[SourceFile],
    removed_bodies: Iterable[Extent],
) -> None:
    """A function goes only if no text that stays has its name, whatever that text means."""
    by_name: dict[bytes, dict[Extent, bool]] = defaultdict(dict)
    stays: set[bytes] = set()
    for function in functions:
        name = function.name.encode()
        if (extent := _whole_text(function)) is None:
            stays.add(name)
            continue
        is_spare = function.is_lowered or not function.is_definition
        by_name[name][extent] = by_name[name].get(extent, False) or is_spare
    candidates = {
        name: list(extents)
        for name, extents in by_name.items()
        if name not in stays and all(extents.values())
    }
    gone: dict[SourceFile, list[Extent]] = defaultdict(list)
    for extent in [*removed_bodies, *(e for extents in candidates.values() for e in extents)]:
        gone[extent.file].append(extent)
    pending = [name for file in files for name in _names(_without(file, gone[file]))]
    while pending:
        for extent in candidates.pop(pending.pop(), ()):
            pending += _names(extent.text)
    for extents in candidates.values():
        for extent in extents:
            editor.replace(extent, b"")


def _whole_text(function: DeviceFunction) -> Extent | None:
    """The declaration with its comments and its line end, if it can be cut out cleanly."""
    extent = function.extent
    data, end = extent.file.data, extent.end
    names = _names(extent.text)
    before = data[max(extent.start - _LOOK_BEHIND, 0) : extent.start]
    if (
        function.name.encode() not in names
        or b"__device__" not in names
        or b"constexpr" in names
        or not _STATEMENT_END.search(before)
        or definition_start(extent) is not None
        or lasting_directives(extent)
    ):
        return None
    if semicolon := _TAIL.match(data, end):
        end = semicolon.end()
    elif not extent.text.endswith(b"}"):
        return None
    if rest := _REST_OF_LINE.match(data, end):
        end = rest.end()
    return Extent(extent.file, function.comments_start, end)


def _without(file: SourceFile, extents: list[Extent]) -> bytes:
    edits: list[Edit] = []
    for extent in sorted(extents, key=lambda extent: extent.start):
        if not edits or extent.start >= edits[-1].end:
            edits.append(Edit(extent.start, extent.end, b" "))
    return apply_edits(file.data, edits)


@lru_cache(maxsize=256)  # A report ports the same files to each target.
def _names(text: bytes) -> frozenset[bytes]:
    return frozenset(token.text for token in tokens(text) if token.kind is TokenKind.IDENTIFIER)
