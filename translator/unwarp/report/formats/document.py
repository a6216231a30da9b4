"""The report as JSON. docs/report.md describes each key."""

import json
import math
from dataclasses import asdict
from typing import Any

from unwarp.check.results import KernelResult
from unwarp.report.devices import assumptions
from unwarp.report.model import Porting, Profile, Report, Status
from unwarp.report.verdict import EFFORT_METHOD, Verdict, uses, verdicts
from unwarp.source.diagnostics import Diagnostic
from unwarp.source.files import Span

JSON_VERSION = 1
Json = dict[str, Any]


def as_json(report: Report) -> str:
    diagnostics = report.diagnostics()
    numbers = {found: number for number, found in enumerate(diagnostics)}
    document = {
        "format": "unwarp-report",
        "version": JSON_VERSION,
        "targets": {verdict.target: _verdict(verdict) for verdict in verdicts(report)},
        "programs": [
            {
                "name": program.name,
                "sources": [str(source.path) for source in program.options.sources],
                "command": program.command,
                "status": {target: program.status(target).value for target in report.targets},
            }
            for program in report.programs
        ],
        "kernels": [
            {
                "name": kernel.name,
                **_place(kernel.span),
                "program": program.name,
                "targets": {t: _porting(kernel.targets.get(t)) for t in report.targets},
                "diagnostics": sorted(numbers[found] for found in kernel.diagnostics),
            }
            for program, kernel in report.kernels()
        ],
        "diagnostics": [_diagnostic(found, targets) for found, targets in diagnostics.items()],
        "calls": [
            {
                "name": use.call.name,
                "family": use.call.family,
                "support": use.call.support.value,
                "uses": len(use.places),
                **_place(use.places[0]),
            }
            for use in uses(report)
        ],
    }
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def _place(span: Span | None) -> Json:
    return {"file": span and str(span.path), "line": span and span.line}


def _verdict(verdict: Verdict) -> Json:
    return {
        "kernels": {status.value: verdict.kernels[status] for status in Status},
        "blockers": [
            {
                "cause": blocker.cause,
                "code": blocker.example.code,
                "kernels": len(blocker.kernels),
                "programs": len(blocker.programs),
            }
            for blocker in verdict.blockers
        ],
        "effort": {"grade": verdict.grade, "lines": verdict.lines, "method": EFFORT_METHOD},
        "assumptions": assumptions(verdict.target),
    }


def _porting(porting: Porting | None) -> Json | None:
    if porting is None:
        return None
    description = porting.description
    budgets = description.budgets if description else ()
    return {
        "status": porting.status.value,
        "mapping": porting.mapping,
        "vectorised": description and round(description.vector_share, 3),
        "memory": [{"name": b.name, "used": b.used, "capacity": b.capacity} for b in budgets],
        "copies": list(map(asdict, description.transfers if description else ())),
        "check": porting.check and _check(porting.check),
        "profile": porting.profile and _profile(porting.profile),
    }


def _check(result: KernelResult) -> Json:
    has_error = result.checked and math.isfinite(result.worst_error)
    return {
        "verdict": result.verdict.value,
        "evidence": result.evidence.value,
        "launches": result.launches,
        "checked_launches": result.checked,
        "worst_error": result.worst_error if has_error else None,
        "notes": result.notes,
    }


def _profile(profile: Profile) -> Json:
    return {
        "launches": profile.launches,
        "seconds": profile.seconds,
        "basis": "modelled" if profile.is_modelled else "measured",
        "bound_by": profile.bound_by,
        "counters": profile.counters,
    }


def _diagnostic(found: Diagnostic, targets: list[str]) -> Json:
    return {
        "code": found.code,
        "severity": found.severity.value,
        **_place(found.span),
        "column": found.span and found.span.column,
        "message": found.message,
        "remedy": found.remedy,
        "targets": targets,
    }
