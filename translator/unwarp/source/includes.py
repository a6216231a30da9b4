"""Finds #include lines, in every branch of the preprocessor."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from unwarp.source.files import SourceFile
from unwarp.source.lines import directive_name, logical_lines

# A header's name is no string literal: a backslash in it is an ordinary character.
_HEADER_NAME = re.compile(rb'"[^"\n]+"|<[^>\n]+>')


@dataclass(frozen=True, slots=True)
class Include:
    """`start` and `end` are the offsets of the name, inside its delimiters."""

    name: str
    is_quoted: bool
    start: int
    end: int
    is_certain: bool = field(default=True, compare=False)  # No #if but a guard is around it.


@lru_cache(maxsize=4096)
def scan_includes(file: SourceFile) -> list[Include]:
    """The includes that spell out a name. `#include MACRO` is not among them."""
    includes = []
    last = file.data.rfind(b"include")
    depth = guards = 0
    for number, line in enumerate(logical_lines(file.data)):
        if line[0].start > last:
            break
        name = directive_name(line)
        depth += (name in (b"if", b"ifdef", b"ifndef")) - (name == b"endif")
        guards += number == 0 and name == b"ifndef" and _is_guard(file, line[-1].text)
        if name not in (b"include", b"include_next") or len(line) < 3:
            continue
        if match := _HEADER_NAME.match(file.data, line[2].start):
            header = match.group()[1:-1].decode(errors="surrogateescape")
            is_quoted = match.group().startswith(b'"')
            start, end = match.start() + 1, match.end() - 1
            includes.append(Include(header, is_quoted, start, end, depth <= guards))
    return includes


def _is_guard(file: SourceFile, macro: bytes) -> bool:
    return re.search(rb"#\s*define\s+" + re.escape(macro) + rb"\b", file.data) is not None
