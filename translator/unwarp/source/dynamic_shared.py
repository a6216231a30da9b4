"""Turns `extern __shared__` arrays into references to the block's dynamic shared memory.

extern __shared__ T x[];   ->   static __shared__ T (&x)[] = ::unwarp::DynamicShared();
"""

from collections.abc import Iterator

from unwarp.source.edits import Edit
from unwarp.source.launch_grammar import declared_arrays
from unwarp.source.passages import CLOSERS, OPENERS, Passage
from unwarp.source.phrases import Phrase, phrases_rightward
from unwarp.source.token_edits import insert_after, insert_before, remove_tokens, replace_tokens

# The buffer is aligned for any type, and an alignment would apply to the reference instead.
_DROPPED = ("ALIGNMENT", "DEVICE", "LINKAGE")


def dynamic_shared_edits(data: bytes, passage: Passage) -> Iterator[list[Edit]]:
    """The edits for each declaration."""
    last = -1
    for index, token in enumerate(passage.tokens):
        if token.text != b"__shared__" or index <= last:
            continue
        first = _declaration_edge(passage, index, step=-1, limit=last)
        last = _declaration_edge(passage, index, step=1, limit=len(passage.tokens))
        phrases = phrases_rightward(passage, first, last) or []
        if any(phrase.terminal == "EXTERN" for phrase in phrases):
            yield list(_rewrite(data, passage, phrases))


def _declaration_edge(passage: Passage, index: int, step: int, limit: int) -> int:
    entering = OPENERS if step > 0 else CLOSERS
    while (limit - (beyond := index + step)) * step > 0:
        text = passage.text(beyond)
        is_label = text == b":" and b":" not in (passage.text(beyond - 1), passage.text(beyond + 1))
        if text in (b";", b"{", b"}") or is_label:
            break
        if text in OPENERS or text in CLOSERS:
            if text not in entering or beyond not in passage.partners:
                break
            beyond = passage.partners[beyond]
        index = beyond
    return index


def _rewrite(data: bytes, passage: Passage, phrases: list[Phrase]) -> Iterator[Edit]:
    arrays = declared_arrays(phrases)
    if arrays is None:
        return
    tokens = passage.tokens
    for name in arrays:
        yield insert_before(tokens[name.first], b"(&")
        yield insert_after(tokens[name.last], b")")
    ends = [phrase.first - 1 for phrase in phrases if phrase.terminal == "COMMA"]
    for end in [*ends, phrases[-1].last]:
        yield insert_after(tokens[end], b" = ::unwarp::DynamicShared()")
    for phrase in phrases:
        run = tokens[phrase.first : phrase.last + 1]
        if phrase.terminal == "EXTERN":
            yield from replace_tokens(data, run, b"static")
        elif phrase.terminal in _DROPPED:
            yield from remove_tokens(data, run)
