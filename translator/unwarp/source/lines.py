"""Logical lines: what the preprocessor takes for one line, after splices and comments."""

import re
from collections.abc import Iterator

from unwarp.source.lexing import Token, TokenKind, tokens

_SPLICE = re.compile(rb"\\[ \t]*\n")


def logical_lines(data: bytes) -> Iterator[list[Token]]:
    """The tokens of each line that has any, without comments."""
    line: list[Token] = []
    position = 0
    for token in tokens(data):
        gap = data[position : token.start]
        if line and b"\n" in gap and b"\n" in _SPLICE.sub(b"", gap):
            yield line
            line = []
        if token.kind is not TokenKind.COMMENT:
            line.append(token)
        position = token.end
    if line:
        yield line


def directive_name(line: list[Token]) -> bytes | None:
    """`b"define"` for a #define, and so on; None for a line of code."""
    if line[0].text != b"#":
        return None
    return line[1].text if len(line) > 1 else b""
