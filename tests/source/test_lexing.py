from pathlib import Path

import pytest

from unwarp.source.files import SourceFile
from unwarp.source.includes import scan_includes
from unwarp.source.lexing import Token, TokenKind, tokens


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"a<<=1'000u+.5e-3f", [b"a", b"<", b"<", b"=", b"1'000u", b"+", b".5e-3f"]),
        (b"a \\\n b", [b"a", b"b"]),
        (b"// a \\\n b\nc", [b"// a \\\n b", b"c"]),
        (b"/*/ ' */x/* open", [b"/*/ ' */", b"x", b"/* open"]),
        (rb"""u8"a\"\\" L'\''""", [rb'u8"a\"\\"', rb"L'\''"]),
        (b'R"x(\n)")x" FOOR"("', [b'R"x(\n)")x"', b"FOOR", b'"("']),
        (b"don't\nx 'y'", [b"don", b"'t", b"x", b"'y'"]),
    ],
)
def test_token_boundaries(data: bytes, expected: list[bytes]) -> None:
    assert [token.text for token in tokens(data)] == expected


def test_kinds_and_offsets() -> None:
    assert list(tokens(b'no a 1 "";//', start=2)) == [
        Token(TokenKind.IDENTIFIER, b"a", 3, 4),
        Token(TokenKind.NUMBER, b"1", 5, 6),
        Token(TokenKind.LITERAL, b'""', 7, 9),
        Token(TokenKind.PUNCTUATION, b";", 9, 10),
        Token(TokenKind.COMMENT, b"//", 10, 12),
    ]


def test_includes() -> None:
    data = rb"""#include <a//b.h>
/* c */ # /* c */ include "dir\n.h" // c
#if 0
#include \
  "off.h"
#endif
// #include "comment.h"
auto s = R"(
#include "string.h"
)";
#define X \
#include "body.h"
#include MACRO
"""
    includes = scan_includes(SourceFile(Path("k.cu"), data))
    found = [(include.name, include.is_quoted) for include in includes]
    assert found == [("a//b.h", False), ("dir\\n.h", True), ("off.h", True)]
    assert all(data[each.start : each.end].decode() == each.name for each in includes)
