"""Reads the file-scope declarations of a preprocessed MT-3000 device file."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from unwarp.source.files import Span
from unwarp.source.lexing import TokenKind, tokens

# With these, two words survive the preprocessor, and no attribute does.
MARKER_FLAGS = ("-D__global__=__global__", "-Dlvector=lvector", "-D__attribute__(x)=")

_LINE_MARKER = re.compile(r'# (\d+) "(.*)"((?: \d)*)')
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_ASSEMBLY = {"asm", "__asm", "__asm__"}
_WITHOUT_SYMBOL = {"static", "typedef", "_Static_assert"}


@dataclass(frozen=True, slots=True)
class Kernel:
    name: str
    parameter_types: tuple[str, ...]  # Any plain pointer is given as `void *`.
    span: Span


@dataclass(frozen=True, slots=True)
class Outline:
    kernels: tuple[Kernel, ...]
    symbols: tuple[str, ...]  # What the file defines for the linker.
    assembly: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class _Word:
    """A token, or an opening bracket with all that it holds."""

    text: str
    kind: TokenKind
    span: Span
    inside: list["_Word"]


def outline(preprocessed: str) -> Outline:
    """Text that is not C gives some outline, and the compiler then rejects it."""
    words = _nested(_own_words(preprocessed))
    marked, functions, symbols = set(), [], []
    for declaration in _declarations(words):
        texts = {word.text for word in declaration}
        is_function = _ends_function(declaration)
        if function := _function_of(declaration):
            marked |= {function.name} if "__global__" in texts else set()
            functions += [function] * is_function
        if texts & _WITHOUT_SYMBOL:
            continue
        if is_function:
            symbols += [function.name] if function else []
        elif "extern" not in texts or "=" in texts:
            symbols += filter(None, map(_variable_name, _split(declaration, ",")))
    kernels = tuple(function for function in functions if function.name in marked)
    return Outline(kernels, tuple(symbols), tuple(_assembly_in(words)))


def _own_words(preprocessed: str) -> Iterator[_Word]:
    """Without the text of system headers."""
    system: set[str] = set()
    name, number = "", 0
    for line in preprocessed.split("\n"):
        if marker := _LINE_MARKER.fullmatch(line):
            name, number = re.sub(r"\\(.)", r"\1", marker[2]), int(marker[1])
            if {"1", "3"} <= set(marker[3].split()):  # It is entered, and as a system header.
                system.add(name)
            continue
        if name not in system and not line.startswith("#"):
            path = Path(os.path.normpath(name))
            for token in tokens(line.encode(errors="replace")):
                span = Span(path, number, token.start + 1)
                yield _Word(token.text.decode(errors="replace"), token.kind, span, [])
        number += 1


def _nested(words: Iterator[_Word]) -> list[_Word]:
    levels: list[list[_Word]] = [[]]
    for word in words:
        if word.text in _CLOSERS.values() and len(levels) > 1:
            levels.pop()
            continue
        levels[-1].append(word)
        if word.text in _CLOSERS:
            levels.append(word.inside)
    return levels[0]


def _declarations(words: Sequence[_Word]) -> Iterator[list[_Word]]:
    for part in _split(words, ";"):
        declaration: list[_Word] = []
        for word in part:
            declaration.append(word)
            if _ends_function(declaration):
                yield declaration
                declaration = []
        yield declaration


def _split(words: Sequence[_Word], separator: str) -> list[list[_Word]]:
    parts: list[list[_Word]] = [[]]
    for word in words:
        if word.text == separator:
            parts.append([])
        else:
            parts[-1].append(word)
    return parts


def _ends_function(declaration: Sequence[_Word]) -> bool:
    if [word.text for word in declaration[-2:]] != ["(", "{"]:
        return False
    return all(word.text != "=" for word in declaration)  # Or it is a compound literal.


def _function_of(declaration: Sequence[_Word]) -> Kernel | None:
    match declaration[:-1] if _ends_function(declaration) else declaration:
        case [*_, _Word(name, TokenKind.IDENTIFIER, span), _Word("(", inside=inside)]:
            parameters = [words for words in _split(inside, ",") if len(words) > 1]
            return Kernel(name, tuple(map(_parameter_type, parameters)), span)
    return None


def _parameter_type(parameter: Sequence[_Word]) -> str:
    texts = [word.text for word in parameter if word.text != "register"]
    return "void *" if {"*", "[", "("} & set(texts) else " ".join(texts[:-1])


def _variable_name(declarator: Sequence[_Word]) -> str | None:
    match [word for word in _split(declarator, "=")[0] if word.text != "["]:
        case [*_, _Word("struct" | "union" | "enum"), _]:
            return None
        case [*_, _Word(name, TokenKind.IDENTIFIER)]:
            return name
        case [*_, _Word("(", inside=[_Word("*"), *pointer]), _Word("(")]:
            return _variable_name(pointer)
    return None


def _assembly_in(words: list[_Word]) -> list[Span]:
    """An empty template only restrains the compiler, so it may stay."""
    spans, pending = [], [words]
    while pending:
        level = pending.pop()
        pending += (word.inside for word in level if word.inside)
        for place, word in enumerate(level):
            if word.text in _ASSEMBLY:
                operands = next((w.inside for w in level[place:] if w.text == "("), [])
                if any(piece.text != '""' for piece in _split(operands, ":")[0]):
                    spans.append(word.span)
    return sorted(spans, key=lambda span: (span.path, span.line))
