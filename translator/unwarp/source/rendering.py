"""Shows diagnostics to the user."""

import os
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from unwarp.source.diagnostics import Diagnostic, PortError, Severity
from unwarp.source.files import Span
from unwarp.source.reading import read_source

_EXCERPT_WIDTH = 160
_BOLD, _GREEN = "1", "1;32"
_SEVERITY_STYLES = {Severity.ERROR: "1;31", Severity.WARNING: "1;35", Severity.REMARK: "1;34"}


def print_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    """Writes to stderr, since stdout belongs to the user's program."""
    colour = sys.stderr.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
    for diagnostic in diagnostics:
        print(render(diagnostic, colour=colour), file=sys.stderr, flush=True)


def render(diagnostic: Diagnostic, *, colour: bool = False) -> str:
    """The place and cause, the source line, and the remedy. A cause may have several lines."""

    def styled(text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if colour else text

    span = diagnostic.span
    place = f"{display_path(span.path)}:{span.line}:{span.column}" if span else "unwarp"
    label = f"{diagnostic.severity.value}[{diagnostic.code}]:"
    cause, *details = (printable(line) for line in diagnostic.message.split("\n"))
    style = _SEVERITY_STYLES[diagnostic.severity]
    lines = [f"{styled(place + ':', _BOLD)} {styled(label, style)} {cause}"]
    if span and (excerpt := _excerpt(span)):
        source_line, indent = excerpt
        gutter = f"{span.line:>5}"
        lines.append(f"{gutter} | {source_line}")
        lines.append(f"{' ' * len(gutter)} | {indent}{styled('^', _GREEN)}")
    lines += [f"  {detail}" for detail in details]
    if diagnostic.remedy:
        lines.append(f"  {styled('remedy:', _BOLD)} {printable(diagnostic.remedy)}")
    return "\n".join(lines)


def display_path(path: Path) -> str:
    """Relative to the working folder when beneath it."""
    try:
        return printable(str(path.relative_to(Path.cwd())))
    except (ValueError, OSError):
        return printable(str(path))


def printable(text: str) -> str:
    """Spells out whatever a terminal would obey instead of showing."""
    return "".join(
        ascii(char)[1:-1] if char != "\t" and unicodedata.category(char)[0] == "C" else char
        for char in text
    )


def _excerpt(span: Span) -> tuple[str, str] | None:
    """The source line, and the white space that puts a caret under the span's column."""
    try:
        lines = read_source(span.path).data.split(b"\n")
    except PortError:
        return None
    if not 1 <= span.line <= len(lines):
        return None
    line = lines[span.line - 1].decode()
    column = min(max(span.column - 1, 0), len(line))
    before, after = line[:column], line[column:]
    if len(line) > _EXCERPT_WIDTH:
        half = _EXCERPT_WIDTH // 2
        before = "..." + before[-half:] if len(before) > half else before
        after = after[:half] + "..." if len(after) > half else after
    before = printable(before)
    return before + printable(after), "".join(map(_blank, before))


def _blank(char: str) -> str:
    if char == "\t":
        return char
    if unicodedata.combining(char):
        return ""
    return "  " if unicodedata.east_asian_width(char) in "WF" else " "
