"""Explains why a program stopped before its time."""

import signal
from dataclasses import dataclass
from enum import Enum

from unwarp.check.launches import Dim3
from unwarp.source.diagnostics import Diagnostic
from unwarp.source.files import Span


class Cause(Enum):
    CRASH = "crash"
    TIMEOUT = "timeout"
    DEADLOCK = "deadlock"


@dataclass(frozen=True, slots=True)
class Whereabouts:
    """What one thread of the program was doing."""

    span: Span | None = None
    kernel: str | None = None
    in_port: bool = False
    block: Dim3 | None = None
    thread: Dim3 | None = None
    address: int = 0  # That it failed to reach.

    def __str__(self) -> str:
        if self.kernel is None:
            return "in host code"
        if self.in_port:
            return f"in the port of '{self.kernel}'"
        if self.block is None or self.thread is None:
            return f"in '{self.kernel}'"
        return f"in '{self.kernel}', at thread {self.thread} of block {self.block}"


class StoppedError(Exception):
    """The program is gone. There is no diagnostic if it has reported the cause itself."""

    def __init__(self, diagnostic: Diagnostic | None, *, in_port: bool = False) -> None:
        super().__init__(diagnostic and diagnostic.message)
        self.diagnostic = diagnostic
        self.in_port = in_port


def crashed(number: int, where: Whereabouts) -> StoppedError:
    try:
        name = f"{signal.Signals(number).name} ({signal.strsignal(number)})"
    except ValueError:
        name = f"signal {number}"
    message = f"the program was ended by {name} {where}"
    if number in (signal.SIGSEGV, signal.SIGBUS):
        message += f", on reaching address {where.address:#x}"
    remedy = "run it with --sanitize, which finds bad accesses in kernels, or debug it with -g"
    return _stopped(Cause.CRASH, message, remedy, where)


def timed_out(seconds: float, where: Whereabouts) -> StoppedError:
    message = f"the program was still running after {seconds:g} s, {where}"
    remedy = "look for a loop that never ends; or raise --timeout, or make the run smaller"
    return _stopped(Cause.TIMEOUT, message, remedy, where)


def deadlocked(where: Whereabouts) -> StoppedError:
    message = f"every thread of the program waits for another, {where}"
    remedy = "look for a lock that is never released, or a signal that is never sent"
    return _stopped(Cause.DEADLOCK, message, remedy, where)


def _stopped(cause: Cause, message: str, remedy: str, where: Whereabouts) -> StoppedError:
    diagnostic = Diagnostic(cause.value, message, remedy, where.span)
    return StoppedError(diagnostic, in_port=where.in_port)
