"""Folds tokens into the terminals of grammars/launch.lark."""

from collections.abc import Iterator
from typing import NamedTuple

from unwarp.source.lexing import TokenKind
from unwarp.source.passages import Passage

_WORDS = {
    b"template": "TEMPLATE",
    b"extern": "EXTERN",
    b"__shared__": "SHARED",
    b"__device__": "DEVICE",
    b",": "COMMA",
    b".": "MEMBER",
    b"*": "POINTER",
    b'"C"': "LINKAGE",
}
_OPERATORS = {b"::": "SCOPE", b"->": "MEMBER", b"##": "PASTE"}
_NOT_ANGLES = (b"<<", b"<=", b">=", b"->")
_STATEMENT_WORDS = frozenset(
    b"if constexpr else for while do switch return co_return _Pragma __pragma".split()
)
_ALIGNMENT_WORDS = frozenset(b"__align__ __builtin_align__ alignas _Alignas".split())
_ATTRIBUTE_WORDS = frozenset(b"__attribute__ __declspec".split())
# Bounds the search for a `<` or `>` that may not be there, so that odd text costs linear time.
_LONGEST_TEMPLATE_ARGUMENTS = 2000


class Phrase(NamedTuple):
    """A terminal, with the indices of its first and last tokens."""

    terminal: str
    first: int
    last: int


def phrases_leftward(passage: Passage, index: int) -> Iterator[Phrase]:
    """From the token at `index`, until something that cannot be part of a callee."""
    while index >= 0 and (phrase := _ending_at(passage, index)):
        yield phrase
        index = phrase.first - 1


def phrases_rightward(passage: Passage, first: int, last: int) -> list[Phrase] | None:
    """The tokens from `first` to `last`, unless one cannot be part of a declaration."""
    phrases = []
    while first <= last:
        phrase = _starting_at(passage, first)
        if phrase is None:
            return None
        phrases.append(phrase)
        first = phrase.last + 1
    return phrases


def _ending_at(passage: Passage, last: int) -> Phrase | None:
    for operator, terminal in _OPERATORS.items():
        if passage.joined(last - 1, operator):
            return Phrase(terminal, last - 1, last)
    text = passage.text(last)
    if text == b">":
        first = _matching_angle(passage, last, step=-1)
        return None if first is None else Phrase("ANGLES", first, last)
    if text not in (b")", b"]"):
        return _word(passage, last)
    first = passage.partners.get(last)
    if first is None or passage.text(first - 1) in _STATEMENT_WORDS - {b"else", b"do", b"return"}:
        return None
    if text == b"]":
        return None if passage.text(first + 1) == b"[" else Phrase("BRACKETS", first, last)
    is_cast = last == first + 2 and passage.text(first + 1) == b"void"
    return None if is_cast else Phrase("PARENS", first, last)


def _starting_at(passage: Passage, first: int) -> Phrase | None:
    for operator, terminal in _OPERATORS.items():
        if passage.joined(first, operator):
            return Phrase(terminal, first, first + 1)
    text = passage.text(first)
    if text == b"<":
        terminal, last = "ANGLES", _matching_angle(passage, first, step=1)
    elif text == b"(":
        terminal, last = "PARENS", passage.partners.get(first)
    elif text == b"[":
        terminals = {b"]": "EMPTY_BRACKETS", b"[": "ATTRIBUTE"}
        terminal = terminals.get(passage.text(first + 1), "BRACKETS")
        last = passage.partners.get(first)
    elif text in _ALIGNMENT_WORDS | _ATTRIBUTE_WORDS and passage.text(first + 1) == b"(":
        last = passage.partners.get(first + 1)
        words = {token.text.strip(b"_") for token in passage.tokens[first : last or first]}
        is_alignment = text in _ALIGNMENT_WORDS or words & {b"aligned", b"align"}
        terminal = "ALIGNMENT" if is_alignment else "ATTRIBUTE"
    else:
        return _word(passage, first)
    return None if last is None else Phrase(terminal, first, last)


def _word(passage: Passage, index: int) -> Phrase | None:
    token = passage.tokens[index]
    if token.text in _WORDS:
        return Phrase(_WORDS[token.text], index, index)
    is_name = token.kind is TokenKind.IDENTIFIER and token.text not in _STATEMENT_WORDS
    is_pasted_number = token.kind is TokenKind.NUMBER and passage.text(index - 1) == b"#"
    return Phrase("NAME", index, index) if is_name or is_pasted_number else None


def is_angle(passage: Passage, index: int) -> bool:
    """Whether the token may be a template's bracket, being no part of a longer operator."""
    return passage.text(index) in (b"<", b">") and not any(
        passage.joined(index, operator) or passage.joined(index - 1, operator)
        for operator in _NOT_ANGLES
    )


def _matching_angle(passage: Passage, start: int, step: int) -> int | None:
    depth, index = 0, start
    for _ in range(_LONGEST_TEMPLATE_ARGUMENTS):
        text = passage.text(index)
        if (
            text in (b"", b";")
            or text == passage.text(index + 1) == passage.text(index + 2) == b"<"
        ):
            break
        if is_angle(passage, index):
            depth += 1 if text == passage.text(start) else -1
            if depth == 0:
                return index
        elif index in passage.partners:
            if (passage.partners[index] - index) * step < 0:
                break
            index = passage.partners[index]
        index += step
    return None
