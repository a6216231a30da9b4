"""Edits to tokens that leave every comment and line break where it was."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from unwarp.source.edits import Edit
from unwarp.source.lexing import Token


def replace_tokens(data: bytes, run: Sequence[Token], text: bytes) -> Iterator[Edit]:
    """Puts `text` in place of the first token, and removes the others."""
    yield Edit(run[0].start, run[0].end, text)
    for previous, token in pairwise(run):
        only_spaces = not data[previous.end : token.start].strip(b" \t")
        yield Edit(previous.end if only_spaces else token.start, token.end, b"")


def remove_tokens(data: bytes, run: Sequence[Token]) -> Iterator[Edit]:
    """Removes the tokens, and the space after them."""
    yield from replace_tokens(data, run, b"")
    if data[run[-1].end : run[-1].end + 1] == b" ":
        yield Edit(run[-1].end, run[-1].end + 1, b"")


def insert_before(token: Token, text: bytes) -> Edit:
    return Edit(token.start, token.start, text)


def insert_after(token: Token, text: bytes) -> Edit:
    return Edit(token.end, token.end, text)


def on_one_line(run: Sequence[Token]) -> bytes:
    rest = (b" " * (left.end < right.start) + right.text for left, right in pairwise(run))
    return run[0].text + b"".join(rest)
