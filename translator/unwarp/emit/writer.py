"""Collects indented lines, wraps the long ones, and ties them to the user's source."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from unwarp.emit.literals import string_literal
from unwarp.source.files import Span

_WIDTH = 100
_INDENT = "  "
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|, | (?:[-+*/%&|^?:]|&&|\|\||[<>=!]=|<<?|>>?) |; |.')


class Writer:
    def __init__(self, *, line_directives: bool) -> None:
        self._line_directives = line_directives
        self._lines: list[str] = []
        self._depth = 0
        self._can_trail = False

    def text(self) -> str:
        return "\n".join(self._lines)

    def code(self, text: str, span: Span | None = None) -> None:
        indent = _INDENT * self._depth
        if not self._line_directives:
            self._lines += _wrapped(text, indent)
        else:
            if span is not None:
                self._lines.append(f"#line {span.line} {string_literal(os.fsencode(span.path))}")
            self._lines.append(indent + text)
        self._can_trail = True

    def comment(self, text: str, *, is_trailing: bool = False) -> None:
        first, *rest = (line.strip() for line in text.split("\n"))
        if is_trailing and self._can_trail and not rest:
            self._lines[-1] += f"  {first}"
        else:
            indent = _INDENT * self._depth
            self._lines.append(indent + first)
            self._lines += [
                (indent + (" " if line[:1] == "*" else "   ") + line).rstrip() for line in rest
            ]
        self._can_trail = False

    def blank(self) -> None:
        if self._lines and self._lines[-1] and not self._lines[-1].endswith("{"):
            self._lines.append("")
            self._can_trail = False

    @contextmanager
    def indented(self) -> Iterator[None]:
        self._depth += 1
        yield
        self._depth -= 1


def _wrapped(text: str, indent: str) -> list[str]:
    """Breaks after the loosest comma or operator that leaves the line short enough."""
    if len(indent) + len(text) <= _WIDTH:
        return [indent + text]
    breaks: list[tuple[int, int]] = []  # Each one's position, and how tightly it binds.
    depth = 0
    for token in _TOKEN.finditer(text):
        piece = token.group()
        depth += (piece in "([{") - (piece in ")]}")
        if len(piece) > 1 and piece[0] != '"':
            breaks.append((token.end(), 3 * depth + (piece[0] == " ") + (piece in (" * ", " / "))))
    lines, start, prefix = [], 0, indent
    while len(prefix) + len(text) - start > _WIDTH and breaks:
        room = max(_WIDTH - len(prefix), _WIDTH // 2)
        fitting = [found for found in breaks[:room] if found[0] - start <= room] or breaks[:1]
        filling = [found for found in fitting if found[0] - start >= room // 3] or fitting
        end, _ = min(reversed(filling), key=lambda found: found[1])
        lines.append(prefix + text[start:end].rstrip())
        start, prefix = end, indent + 2 * _INDENT
        del breaks[: next(i for i, found in enumerate(breaks) if found[0] == end) + 1]
    return [*lines, prefix + text[start:]]
