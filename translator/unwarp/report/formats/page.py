"""The report as one HTML file, which needs no network."""

import base64
import hashlib
from collections import defaultdict
from pathlib import Path
from typing import Any

from unwarp import __version__
from unwarp.report.formats import roofline, wording
from unwarp.report.model import Kernel, Porting, Report, Status
from unwarp.report.verdict import EFFORT_METHOD, uses, verdicts
from unwarp.source.diagnostics import PortError, Severity
from unwarp.source.reading import read_source
from unwarp.source.rendering import display_path, printable
from unwarp.source.templating import render

_CONTEXT_LINES = 2
_LONGEST_LINE = 400


def as_html(report: Report) -> str:
    found, details = verdicts(report), _Details(report)
    kernels = list(report.kernels())
    script = render("report/page.js.j2")
    diagnostics = report.diagnostics()
    return render(
        "report/page.html.j2",
        report=report,
        version=__version__,
        verdicts=found,
        blockers=wording.shared_blockers(found),
        kernels=kernels,
        diagnostics=diagnostics,
        pressing=[each for each in diagnostics if each.severity is not Severity.REMARK],
        uses=uses(report),
        plots=roofline.plots(report),
        data={"kernels": [details.of(kernel) for _, kernel in kernels], "files": details.files()},
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        effort_method=EFFORT_METHOD,
        statuses=list(Status),
        wording=wording,
        roofline=roofline,
        printable=printable,
    )


class _Details:
    """What the page's script shows of a kernel once it is chosen."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._numbers: dict[Path, int] = {}
        self._shown: dict[Path, set[int]] = defaultdict(set)

    def of(self, kernel: Kernel) -> dict[str, Any]:
        portings = dict(wording.portings(kernel, self._report))
        targets, home = wording.targets_of(kernel, self._report), kernel.span.path
        places = [origin for p in portings.values() for _, origin in p.listing if origin]
        places += [(d.span.path, d.span.line) for d in kernel.diagnostics if d.span]
        lines: dict[Path, set[int]] = defaultdict(set)
        lines[home].update(range(kernel.span.line, kernel.last_line + 1))
        for path, line in places:
            if path != home or not kernel.span.line <= line <= kernel.last_line:
                lines[path].update(range(max(line - _CONTEXT_LINES, 1), line + _CONTEXT_LINES + 1))
        for path, own in lines.items():
            self._shown[path] |= own
        return {
            "name": printable(kernel.name),
            "place": wording.place(kernel.span),
            "start": self._line(home, kernel.span.line),
            "source": [[self._number(path), sorted(own)] for path, own in lines.items()],
            "targets": [self._porting(target, porting) for target, porting in portings.items()],
            "diagnostics": [
                {
                    "line": found.span and self._line(found.span.path, found.span.line),
                    "severity": found.severity.value,
                    "code": found.code,
                    "message": printable(found.message.partition("\n")[0]),
                    "remedy": printable(found.remedy),
                    "targets": targets[found],
                }
                for found in kernel.diagnostics
            ],
        }

    def files(self) -> list[dict[str, Any]]:
        """Only the lines that some kernel shows."""
        files = []
        for path in self._numbers:
            try:
                lines = read_source(path).data.decode().split("\n")
            except PortError:
                lines = []
            numbers = (number for number in sorted(self._shown[path]) if 0 < number <= len(lines))
            texts = {number: printable(lines[number - 1][:_LONGEST_LINE]) for number in numbers}
            files.append({"name": display_path(path), "lines": texts})
        return files

    def _number(self, path: Path) -> int:
        return self._numbers.setdefault(path, len(self._numbers))

    def _line(self, path: Path, line: int) -> str:
        return f"{self._number(path)}:{line}"

    def _porting(self, target: str, porting: Porting) -> dict[str, Any]:
        description, facts = porting.description, [("mapping", porting.mapping)]
        if description:
            facts += [("vectorised", f"{description.vector_share:.0%} of a thread's operations")]
            facts += [("copies", wording.copies_text(description))]
        counters = porting.profile.counters if porting.profile else {}
        return {
            "name": target,
            "status": porting.status.value,
            "verdict": wording.STATUS_WORDS[porting.status],
            "facts": [[k, printable(v)] for k, v in (*facts, *wording.evidence(porting)) if v],
            "counters": [[k.replace("_", " "), f"{v:,.12g}"] for k, v in counters.items()],
            "memory": [
                {
                    "label": wording.budget_text(budget),
                    "parts": [
                        [f"{name} {wording.size(count)}", round(count / budget.capacity, 4)]
                        for name, count in budget.parts.items()
                        if count
                    ],
                }
                for budget in (description.budgets if description else ())
            ],
            "code": [[text, origin and self._line(*origin)] for text, origin in porting.listing],
        }
