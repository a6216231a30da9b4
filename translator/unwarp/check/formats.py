"""The outcome of a check as a table, as JSON and as JUnit XML."""

import json
import math
import re
from collections import Counter
from dataclasses import asdict
from typing import Any
from xml.etree import ElementTree

from unwarp.check.results import KernelResult, Outcome, Verdict
from unwarp.source.diagnostics import Diagnostic, Severity
from unwarp.source.rendering import display_path, printable, render

JSON_VERSION = 1
_WIDEST_ALIGNED_CELL = 48
_NOTES_SHOWN = 12
_NOT_IN_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def table(outcome: Outcome) -> str:
    heading = ["Kernel", "Target", "Launches", "Checked", "Worst error", "Verdict", "Evidence"]
    rows = [
        [
            *(printable(name), result.target, str(result.launches), str(result.checked)),
            *(_error_text(result), result.verdict.value, result.evidence.value),
        ]
        for name, result in zip(_distinct_names(outcome), outcome.kernels, strict=True)
    ]
    counts = Counter(result.verdict for result in outcome.kernels)
    tally = ", ".join(
        f"{verdict.value}: {counts[verdict]}" for verdict in Verdict if counts[verdict]
    )
    ending = f"Check {'passed' if outcome.passed else 'failed'} ({tally or 'no kernels'})"
    return "\n".join(
        [*aligned(heading, rows, [result.notes for result in outcome.kernels]), ending]
    )


def aligned(heading: list[str], rows: list[list[str]], notes: list[list[str]]) -> list[str]:
    """Each row is followed by its notes."""
    columns = zip(heading, *rows, strict=True)
    widths = [min(max(map(len, column)), _WIDEST_ALIGNED_CELL) for column in columns]
    lines = []
    for row, own in zip([heading, *rows], [[], *notes], strict=True):
        lines.append("  ".join(map(str.ljust, row, widths)).rstrip())
        lines += [f"  note: {printable(note)}" for note in own[:_NOTES_SHOWN]]
        if len(own) > _NOTES_SHOWN:
            lines.append(f"  and {len(own) - _NOTES_SHOWN} more notes")
    return lines if rows else []


def as_json(outcome: Outcome) -> bytes:
    document = {
        "format": "unwarp-check",
        "version": JSON_VERSION,
        "passed": outcome.passed,
        "kernels": [_kernel_json(result) for result in outcome.kernels],
        "diagnostics": [_diagnostic_json(found) for found in outcome.diagnostics],
    }
    return json.dumps(document, indent=2, allow_nan=False).encode() + b"\n"


def as_junit(outcome: Outcome, program: str) -> bytes:
    """A test case for each kernel and target, and one for each error that is no kernel's."""
    suites = ElementTree.Element("testsuites")
    suite = _element(suites, "testsuite", name=f"unwarp check {program}")
    for name, result in zip(_distinct_names(outcome), outcome.kernels, strict=True):
        span = result.kernel.span
        place = {"file": display_path(span.path), "line": str(span.line)}
        group = f"{program}.{result.target}"
        case = _element(suite, "testcase", classname=group, name=name, **place)
        if result.failure is not None:
            _add_problem(case, "failure", result.failure)
        elif result.verdict is Verdict.NOT_CHECKED:
            _element(case, "skipped", message="; ".join(["not checked", *result.notes]))
        summary = f"{result.checked} of {result.launches} launches checked"
        lines = [f"{summary}; evidence: {result.evidence.value}", *result.notes]
        _element(case, "system-out").text = _xml_text("\n".join(lines))
    blamed = [result.failure for result in outcome.kernels]
    for found in outcome.diagnostics:
        if found.severity is Severity.ERROR and found not in blamed:
            case = _element(suite, "testcase", classname=program, name=found.code)
            _add_problem(case, "error", found)
    tags = {"tests": ".", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for element in (suites, suite):
        element.attrib |= {k: str(len(suite.findall(f"testcase/{tag}"))) for k, tag in tags.items()}
    ElementTree.indent(suites)
    return bytes(ElementTree.tostring(suites, "utf-8", xml_declaration=True)) + b"\n"


def _distinct_names(outcome: Outcome) -> list[str]:
    """Overloads, and static kernels of one name, are told apart by their places."""
    uses = Counter((result.kernel.name, result.target) for result in outcome.kernels)
    return [
        f"{kernel.name} ({display_path(kernel.span.path)}:{kernel.span.line})"
        if uses[kernel.name, target] > 1
        else kernel.name
        for kernel, target in ((result.kernel, result.target) for result in outcome.kernels)
    ]


def _error_text(result: KernelResult) -> str:
    if not result.checked:
        return "-"
    return f"{result.worst_error:.2g}"  # Infinite for a wrong integer, or an unmatched NaN.


def _kernel_json(result: KernelResult) -> dict[str, Any]:
    has_error = result.checked and math.isfinite(result.worst_error)
    return {
        "name": result.kernel.name,
        "signature": result.kernel.key,
        "target": result.target,
        "file": str(result.kernel.span.path),
        "line": result.kernel.span.line,
        "launches": result.launches,
        "checked_launches": result.checked,
        "worst_error": result.worst_error if has_error else None,
        "verdict": result.verdict.value,
        "evidence": result.evidence.value,
        "order_dependent": [
            {"buffer": name, "checked": checked} for name, checked in result.order_dependent.items()
        ],
        "notes": result.notes,
        "mismatch": result.mismatch and asdict(result.mismatch),
    }


def _diagnostic_json(found: Diagnostic) -> dict[str, Any]:
    return {
        "code": found.code,
        "severity": found.severity.value,
        "file": found.span and str(found.span.path),
        "line": found.span and found.span.line,
        "column": found.span and found.span.column,
        "message": found.message,
        "remedy": found.remedy,
    }


def _add_problem(case: ElementTree.Element, tag: str, found: Diagnostic) -> None:
    problem = _element(case, tag, type=found.code, message=found.message.partition("\n")[0])
    problem.text = _xml_text(render(found))


def _element(parent: ElementTree.Element, tag: str, **attributes: str) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {k: _xml_text(v) for k, v in attributes.items()})


def _xml_text(text: str) -> str:
    return _NOT_IN_XML.sub(lambda match: ascii(match[0])[1:-1], text)
