"""Finds #include lines, in every branch of the preprocessor."""

import re
from dataclasses import dataclass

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


def scan_includes(file: SourceFile) -> list[Include]:
    """The includes that spell out a name. `#include MACRO` is not among them."""
    includes = []
    for line in logical_lines(file.data):
        if directive_name(line) not in (b"include", b"include_next") or len(line) < 3:
            continue
        if match := _HEADER_NAME.match(file.data, line[2].start):
            name = match.group()[1:-1].decode(errors="surrogateescape")
            is_quoted = match.group().startswith(b'"')
            includes.append(Include(name, is_quoted, match.start() + 1, match.end() - 1))
    return includes
