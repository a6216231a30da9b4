"""A C++ scanner that needs no preprocessing, so it reads macros and inactive branches too."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple


class TokenKind(Enum):
    COMMENT = auto()
    LITERAL = auto()  # A string or a character, with its prefix.
    NUMBER = auto()
    IDENTIFIER = auto()  # Keywords too.
    PUNCTUATION = auto()  # Always one character.


class Token(NamedTuple):
    kind: TokenKind
    text: bytes
    start: int
    end: int


# Each alternative succeeds once it has begun, which keeps the scan linear. As in GCC and Clang, an
# unclosed quote ends with its line, and an unclosed comment or raw string with the file.
_TOKEN = re.compile(
    rb"""
      (?P<SKIPPED>     (?: \s+ | \\[ \t]*\n )+ )
    | (?P<COMMENT>     // (?: [^\\\n]+ | \\[ \t]*\n | \\ )*  |  /\* .*? (?: \*/ | \Z ) )
    | (?P<LITERAL>     (?:u8|[uUL])?
                       (?: R"(?P<delimiter>[^\s()\\]{0,16})\( .*? (?: \)(?P=delimiter)" | \Z )
                         | " (?: [^"\\\n]+ | \\[ \t]*\n | \\(?:\\\n)*. )* "?
                         | ' (?: [^'\\\n]+ | \\[ \t]*\n | \\(?:\\\n)*. )* '? ) )
    | (?P<NUMBER>      \.?[0-9] (?: [eEpP][+-] | '\w | [\w.] )* )
    | (?P<IDENTIFIER>  [\w$\x80-\xff]+ )
    | (?P<PUNCTUATION> . )
    """,
    re.VERBOSE | re.DOTALL,
)
_KINDS: dict[str | None, TokenKind] = {kind.name: kind for kind in TokenKind}


def tokens(data: bytes, start: int = 0) -> Iterator[Token]:
    """The tokens from offset `start` on, without white space and line splices."""
    for match in _TOKEN.finditer(data, start):
        if kind := _KINDS.get(match.lastgroup):
            yield Token(kind, match.group(), *match.span())
