"""The report as Markdown that fits a pull request's comment."""

import re
from collections.abc import Iterator, Sequence

from unwarp.report.formats import wording
from unwarp.report.model import Porting, Report, Status
from unwarp.report.verdict import EFFORT_METHOD, uses, verdicts
from unwarp.source.rendering import printable

# GitHub takes 65,536 characters. Each table gets its share, and says how many rows it left out.
_ROOM_FOR_BLOCKERS, _ROOM_FOR_KERNELS, _ROOM_FOR_DIAGNOSTICS = 8_000, 24_000, 20_000
_ROOM_FOR_CALLS = 7_000
_PLAIN = re.compile(r"(?!.*www\.)[A-Za-z0-9 ,.;%()'-]*")


def as_markdown(report: Report) -> str:
    found = verdicts(report)
    caveat = f" {wording.CAVEAT}" * (report.targets != ("cpu",))
    heading, *rows = wording.verdict_table(report, found)
    parts = [
        f"## unwarp report: {_code(report.title[:200])}",
        wording.headline(report) + ".",
        _table(heading, rows, _ROOM_FOR_BLOCKERS),
        EFFORT_METHOD + caveat,
    ]
    if blockers := [_blocker(shared, report) for shared in wording.shared_blockers(found)]:
        heading = ["Blocker", "Kernels", "Programs", "Targets", "First at", "Remedy"]
        parts += ["### Blockers", _table(heading, blockers, _ROOM_FOR_BLOCKERS)]
    for summary, body in _details(report):
        parts.append(f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>")
    return "\n\n".join(parts) + "\n"


def _blocker(shared: wording.SharedBlocker, report: Report) -> list[str]:
    blocker, example = shared.blocker, shared.blocker.example
    return [
        *(_text(blocker.cause), str(len(blocker.kernels)), str(len(blocker.programs))),
        *(wording.some_targets(shared.targets, report), _code(wording.place(example.span))),
        _text(example.remedy),
    ]


def _details(report: Report) -> Iterator[tuple[str, str]]:
    order = list(Status)
    kernels = sorted(
        (kernel for _, kernel in report.kernels()),
        key=lambda kernel: -max(order.index(porting.status) for porting in kernel.targets.values()),
    )
    rows = [
        [
            f"{_code(kernel.name)}<br>{_code(wording.place(kernel.span))}",
            *(_cell(kernel.targets.get(target)) for target in report.targets),
        ]
        for kernel in kernels
    ]
    if rows:
        yield f"Kernels ({len(rows)})", _table(["Kernel", *report.targets], rows, _ROOM_FOR_KERNELS)
    rows = [
        [
            *(_code(wording.place(found.span)), f"{found.severity.value} {_code(found.code)}"),
            *(wording.some_targets(targets, report), _text(found.message.partition("\n")[0])),
            _text(found.remedy),
        ]
        for found, targets in report.diagnostics().items()
    ]
    if rows:
        heading = ["Place", "Kind", "Targets", "Cause", "Remedy"]
        yield f"Diagnostics ({len(rows)})", _table(heading, rows, _ROOM_FOR_DIAGNOSTICS)
    rows = [
        [_code(use.call.name), use.call.family, use.call.support.value, str(len(use.places))]
        for use in uses(report)
    ]
    if rows:
        heading = ["Name", "Family", "Support", "Uses"]
        yield f"CUDA calls ({len(rows)})", _table(heading, rows, _ROOM_FOR_CALLS)
    for targets, texts in wording.shared_assumptions(report).items():
        yield f"What ports to {targets} assume", "\n".join(f"- {_escaped(text)}" for text in texts)


def _cell(porting: Porting | None) -> str:
    if porting is None:
        return ""
    word = wording.STATUS_WORDS[porting.status]
    lines = [porting.mapping or ""]
    if description := porting.description:
        lines += [f"{description.vector_share:.0%} vectorised", wording.memory_text(description)]
        lines += [wording.copies_text(description)]
    lines += [text for _, text in wording.evidence(porting)]
    return "<br>".join([f"**{word}**", *map(_text, filter(None, lines))])


def _table(heading: Sequence[str], rows: Sequence[Sequence[str]], room: int) -> str:
    lines = [f"| {' | '.join(heading)} |", "|---" * len(heading) + "|"]
    for shown, row in enumerate(rows):
        line = f"| {' | '.join(row)} |"
        if (room := room - len(line) - 1) < 0:
            return "\n".join([*lines, "", f"The other formats have {len(rows) - shown:,} more."])
        lines.append(line)
    return "\n".join(lines)


def _text(text: str) -> str:
    """Escapes do not stop GitHub from linking an address or a name. Only a code span does."""
    return text if _PLAIN.fullmatch(text) else _code(text)


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    # Renderers disagree about a backslash before an escaped bar.
    inside = printable(text).replace("\\|", "\\ |").replace("|", "\\|")
    padding = " " * ("`" in text)
    return text and f"{fence}{padding}{inside}{padding}{fence}"


def _escaped(own_text: str) -> str:
    return re.sub(r"[_*<]", r"\\\g<0>", own_text)
