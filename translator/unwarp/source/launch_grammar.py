"""Runs grammars/launch.lark over the few tokens around a launch or an `extern __shared__`."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from unwarp.source.phrases import Phrase

if TYPE_CHECKING:
    from lark import Lark


@cache
def _parser() -> "Lark":
    from lark import Lark  # Slow to import, and most headers never need it.

    grammar = files("unwarp.grammars").joinpath("launch.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", start=["callee", "dynamic_shared"])


def callee_start(leftward: Iterable[Phrase]) -> int | None:
    """The index of the first token of the longest callee that these phrases end."""
    from lark import Token

    parser = _parser().parse_interactive(start="callee")
    start = None
    for phrase in leftward:
        if phrase.terminal not in parser.choices():
            break
        parser.feed_token(Token(phrase.terminal, ""))
        if "$END" in parser.choices():
            start = phrase.first
    return start


def declared_arrays(phrases: Iterable[Phrase]) -> list[Phrase] | None:
    """The name of each array, if the phrases declare only unsized arrays."""
    from lark import Token, Tree, UnexpectedToken

    def extent(rule: Tree[Token]) -> Phrase:
        leaves = list(rule.scan_values(lambda leaf: isinstance(leaf, Token)))
        return Phrase(rule.data, leaves[0].value.first, leaves[-1].value.last)

    parser = _parser().parse_interactive(start="dynamic_shared")
    try:
        for phrase in phrases:
            parser.feed_token(Token(phrase.terminal, phrase))
        tree = parser.feed_token(Token("$END", ""))
    except UnexpectedToken:
        return None
    arrays = [child for child in tree.children if isinstance(child, Tree) and child.data == "array"]
    return [extent(array.children[0]) for array in arrays]
