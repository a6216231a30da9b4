"""Finds `<<<...>>>`, and the macros that stand for one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from unwarp.source.lexing import TokenKind
from unwarp.source.passages import CLOSERS, OPENERS, Macro, Passage
from unwarp.source.phrases import is_angle


@dataclass(frozen=True, slots=True)
class Configuration:
    """The tokens of `<<<grid, block>>>`, or of a macro's use that expands to that."""

    first: int
    last: int
    is_macro: bool = False


def configurations(passage: Passage, macros: Iterable[Macro]) -> Iterator[Configuration]:
    by_name = {macro.name: macro for macro in macros}
    for index, token in enumerate(passage.tokens):
        if token.text == b"<":
            if _opens_chevrons(passage, index) and (last := _closing_chevron(passage, index + 3)):
                yield Configuration(index, last)
        elif token.text in by_name:
            last = end_of_use(passage, index, by_name[token.text])
            if last is not None:
                yield Configuration(index, last, is_macro=True)


def end_of_use(passage: Passage, index: int, macro: Macro) -> int | None:
    """The last token of the use of `macro` whose name is at `index`."""
    if not macro.has_parameters:
        return index
    return passage.partners.get(index + 1) if passage.text(index + 1) == b"(" else None


def _opens_chevrons(passage: Passage, index: int) -> bool:
    return passage.text(index - 1) not in (b"<", b"operator") and passage.run_length(index) == 3


def _closing_chevron(passage: Passage, index: int) -> int | None:
    """The last `>` of the `>>>` that ends the configuration starting at `index`."""
    open_angles = 0  # Templates or comparisons: without types, they look the same.
    doubtful = None
    while (text := passage.text(index)) not in (b"", b";") and text not in CLOSERS:
        if text in OPENERS:
            if index not in passage.partners:
                break
            index = passage.partners[index]
        elif text == b"<":
            if _opens_chevrons(passage, index):
                break
            follows_name = passage.tokens[index - 1].kind is TokenKind.IDENTIFIER
            open_angles += follows_name and is_angle(passage, index)
        elif text == b">" and is_angle(passage, index):
            length = passage.run_length(index)
            index += length - 1
            if length >= 3 and length > open_angles:
                return index
            if length >= 3:
                doubtful = doubtful or index
            open_angles = max(open_angles - length, 0)
        index += 1
    return doubtful
