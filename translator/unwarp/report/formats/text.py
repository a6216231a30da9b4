"""The report as plain text."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

from unwarp.report.formats import wording
from unwarp.report.model import Kernel, Report, Status, Support
from unwarp.report.verdict import EFFORT_METHOD, uses, verdicts
from unwarp.source.diagnostics import Severity
from unwarp.source.rendering import printable, render

_WIDTH = 100
_WIDEST_ALIGNED_CELL = 48
_BLOCKERS_SHOWN = 8


def as_text(report: Report, *, verdict_last: bool = False) -> str:
    """On a terminal, it is the end that stays in view."""
    sections = [_kernels(report), _diagnostics(report), _calls(report), _assumptions(report)]
    details = [text for lines in sections if (text := "\n".join(lines))]
    screen = verdict_screen(report)
    return "\n\n".join([*details, screen] if verdict_last else [screen, *details]) + "\n"


def verdict_screen(report: Report) -> str:
    found = verdicts(report)
    lines = [f"{printable(report.title)}: {wording.headline(report)}", ""]
    lines += _table(wording.verdict_table(report, found))
    if blockers := wording.shared_blockers(found):
        rows = [["Blocker", "Kernels", "Programs", "Targets", "First at"]]
        for shared in blockers[:_BLOCKERS_SHOWN]:
            blocker, targets = shared.blocker, wording.some_targets(shared.targets, report)
            counts = str(len(blocker.kernels)), str(len(blocker.programs))
            span = blocker.example.span
            rows.append(
                [blocker.cause, *counts, targets, f"{span.path.name}:{span.line}" if span else ""]
            )
        lines += ["", *_table(rows)]
        lines += [f"and {len(blockers) - _BLOCKERS_SHOWN} more"] * (len(blockers) > _BLOCKERS_SHOWN)
    severities = [diagnostic.severity for diagnostic in report.diagnostics()]
    tally = (wording.counted(severities.count(kind), kind.value) for kind in reversed(Severity))
    notes = [
        f"{', '.join(tally)}.",
        EFFORT_METHOD,
        *[wording.CAVEAT] * (report.targets != ("cpu",)),
    ]
    return "\n".join([*lines, "", *textwrap.wrap(" ".join(notes), _WIDTH)])


def _table(rows: list[list[str]]) -> list[str]:
    rows = [list(map(printable, row)) for row in rows]
    widths = [
        min(max(map(len, column)), _WIDEST_ALIGNED_CELL) for column in zip(*rows, strict=True)
    ]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _heading(title: str) -> list[str]:
    return [title, "=" * len(title)]


def _kernels(report: Report) -> Iterator[str]:
    yield from _heading("Kernels")
    for program in report.programs:
        blocked = [target for target in report.targets if program.status(target) is Status.BLOCKED]
        refusal = f" (blocked on {wording.some_targets(blocked, report)})" * bool(blocked)
        yield from ("", printable(f"Program {program.name}{refusal}: {program.command}"))
        for kernel in program.kernels:
            yield from ("", printable(f"{kernel.name}  {wording.place(kernel.span)}"))
            yield from _kernel(kernel, report)


def _kernel(kernel: Kernel, report: Report) -> Iterator[str]:
    alike: dict[tuple[str, ...], list[str]] = {}
    for target, porting in wording.portings(kernel, report):
        summary, facts = wording.STATUS_WORDS[porting.status], []
        summary += f": {porting.mapping}" * bool(porting.mapping)
        if description := porting.description:
            summary += f"; {description.vector_share:.0%} vectorised"
            facts += [("memory", wording.memory_text(description))]
            facts += [("copies", wording.copies_text(description))]
        lines = (f"    {key}: {text}" for key, text in (*facts, *wording.evidence(porting)) if text)
        alike.setdefault((summary, *lines), []).append(target)
    for (summary, *rest), targets in alike.items():
        yield from map(printable, [f"  {', '.join(targets)}: {summary}", *rest])
    for found in kernel.diagnostics:
        cause = found.message.partition("\n")[0]
        yield printable(f"  {wording.place(found.span)}: {found.code}: {cause}")


def _diagnostics(report: Report) -> Iterator[str]:
    diagnostics = report.diagnostics()
    yield from _heading("Diagnostics") if diagnostics else ()
    for found, targets in diagnostics.items():
        only = f"\non {', '.join(targets)}" * (len(targets) < len(report.targets))
        yield from ("", render(replace(found, message=found.message + only)))


def _calls(report: Report) -> Iterator[str]:
    rows = [
        [
            *(use.call.name, use.call.family, use.call.support.value, str(len(use.places))),
            wording.place(use.places[0]) * (use.call.support is Support.UNSUPPORTED),
        ]
        for use in uses(report)
    ]
    if rows:
        yield from (*_heading("CUDA calls"), "")
        yield from _table([["Name", "Family", "Support", "Uses", ""], *rows])


def _assumptions(report: Report) -> Iterator[str]:
    shared = wording.shared_assumptions(report)
    yield from _heading("Assumptions") if shared else ()
    for targets, texts in shared.items():
        yield from ("", f"Ports to {targets} rely on these, which no public source confirms:")
        for text in texts:
            yield from textwrap.wrap(text, _WIDTH, initial_indent="  - ", subsequent_indent="    ")
