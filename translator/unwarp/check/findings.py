"""Turns what a reference library reports into diagnostics."""

from typing import Any

from unwarp.check.launches import Launch
from unwarp.check.symbols import Symbols
from unwarp.source.diagnostics import Diagnostic


def diagnose(report: dict[str, Any], launch: Launch, symbols: Symbols) -> Diagnostic:
    return Diagnostic(report["code"], str(report), "", launch.kernel.span)
