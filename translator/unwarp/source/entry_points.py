"""Finds `main` in a file's text, before anything is parsed."""

import re

from unwarp.source.files import SourceFile
from unwarp.source.lexing import TokenKind
from unwarp.source.lines import directive_name, logical_lines

_DEFINITION = re.compile(rb"(^| )main \( [^;{}]*?\) (- > int |try |noexcept )*\{")


def surely_defines_main(file: SourceFile) -> bool:
    """At global scope, and in no branch of the preprocessor."""
    if b"main" not in file.data:
        return False
    words, conditions, braces = [], 0, 0
    for line in logical_lines(file.data):
        name = directive_name(line)
        conditions += (name in (b"if", b"ifdef", b"ifndef")) - (name == b"endif")
        for token in line if name is None and conditions == 0 else ():
            if braces == 0 and token.kind is not TokenKind.LITERAL:
                words.append(token.text)
            braces += (token.text == b"{") - (token.text == b"}")
    return bool(_DEFINITION.search(b" ".join(words).replace(b": main", b"")))
