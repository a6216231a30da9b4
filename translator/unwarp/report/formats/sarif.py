"""The report's diagnostics as SARIF 2.1.0."""

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from unwarp import __version__
from unwarp.report.model import Report
from unwarp.source.diagnostics import Diagnostic, Severity
from unwarp.source.files import Span
from unwarp.source.rendering import printable

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.REMARK: "note"}
_ROOT = "SRCROOT"


def as_sarif(report: Report) -> str:
    diagnostics = report.diagnostics()
    rules = {code: place for place, code in enumerate(sorted({d.code for d in diagnostics}))}
    # Code scanning refuses a result without a location, so one that has none gets its program's.
    homes = {
        found: Span(program.options.sources[0].path, 1, 1)
        for program in report.programs
        for target in report.targets
        for found in (*program.diagnostics(target), *program.run_diagnostics.get(target, ()))
    }
    places = {found: found.span or homes.get(found) for found in diagnostics}
    described = [{"id": c, "shortDescription": {"text": c.replace("-", " ")}} for c in rules]
    unplaced = [{**_said(d), "descriptor": {"id": d.code}} for d in diagnostics if not places[d]]
    run = {
        "tool": {"driver": {"name": "unwarp", "version": __version__, "rules": described}},
        "originalUriBaseIds": {_ROOT: {"uri": Path.cwd().as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": unplaced}],
        "results": [
            {
                "ruleId": found.code,
                "ruleIndex": rules[found.code],
                **_said(found),
                "locations": [_location(span)],
                "properties": {"targets": targets},
            }
            for found, targets in diagnostics.items()
            if (span := places[found])
        ],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _said(found: Diagnostic) -> dict[str, Any]:
    text = "\n".join(map(printable, f"{found.message}\nRemedy: {found.remedy}".split("\n")))
    # Even in plain text, SARIF takes braces for placeholders, and [this](that) for a link.
    text = text.replace("{", "{{").replace("}", "}}").replace("](", "] (")
    return {"level": _LEVELS[found.severity], "message": {"text": text}}


def _location(span: Span) -> dict[str, Any]:
    artifact = {"uri": span.path.absolute().as_uri()}
    if span.path.is_relative_to(Path.cwd()):
        relative = os.fsencode(span.path.relative_to(Path.cwd()))
        artifact = {"uri": quote(relative), "uriBaseId": _ROOT}
    region = {"startLine": max(span.line, 1), "startColumn": max(span.column, 1)}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}
