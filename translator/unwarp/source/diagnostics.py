"""What unwarp tells its user about their program. Our own bugs raise ordinary exceptions."""

from dataclasses import dataclass
from enum import Enum, IntEnum

from unwarp.source.files import Span


class Severity(Enum):
    REMARK = "remark"
    WARNING = "warning"
    ERROR = "error"


class ExitStatus(IntEnum):
    INVALID_INPUT = 2
    UNSUPPORTED = 3


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """`code` is stable, and listed in docs/diagnostics.md."""

    code: str
    message: str
    remedy: str
    span: Span | None = None
    severity: Severity = Severity.ERROR


class PortError(Exception):
    """Stops a command with diagnostics."""

    status: ExitStatus

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__("; ".join(diagnostic.message for diagnostic in diagnostics))
        self.diagnostics = diagnostics


class InvalidInputError(PortError):
    """The input or the command line is wrong."""

    status = ExitStatus.INVALID_INPUT


class UnsupportedError(PortError):
    """The input is valid, but the target cannot take it."""

    status = ExitStatus.UNSUPPORTED
