"""Explains why a program stopped before its time."""

import signal
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from unwarp.check.launches import Dim3
from unwarp.ir.interface import Signature
from unwarp.source.diagnostics import Diagnostic
from unwarp.source.files import Span
from unwarp.source.rendering import display_path

_LARGEST_FRAME = 1 << 20  # A bad access this near the stack pointer has run off the stack.


class Cause(Enum):
    CRASH = "crash"
    TIMEOUT = "timeout"
    DEADLOCK = "deadlock"


@dataclass(frozen=True, slots=True)
class Whereabouts:
    """What one thread of the program was doing."""

    span: Span | None = None
    kernel: Signature | None = None
    in_port: bool = False
    block: Dim3 | None = None
    thread: Dim3 | None = None
    address: int | None = None  # That it failed to reach.
    stack_pointer: int = 0

    @property
    def has_overflowed(self) -> bool:
        return self.address is not None and abs(self.address - self.stack_pointer) < _LARGEST_FRAME

    def __str__(self) -> str:
        if self.kernel is None:
            return "in a kernel" if self.in_port or self.thread else "in host code"
        if self.in_port and not self.kernel.on_fibers:
            return f"in the port of '{self.kernel.name}'"
        if self.block is None or self.thread is None:
            return f"in a launch of '{self.kernel.name}'"
        return f"in '{self.kernel.name}', at thread {self.thread} of block {self.block}"


class StoppedError(Exception):
    """The program is gone. There is no diagnostic if it has exited, and may have said why."""

    def __init__(self, diagnostic: Diagnostic | None, where: Whereabouts | None = None) -> None:
        super().__init__(diagnostic and diagnostic.message)
        self.diagnostic = diagnostic
        self.where = where  # None if no thread could tell.


def crashed(number: int, where: Whereabouts | None) -> StoppedError:
    try:
        name = f"{signal.Signals(number).name} ({signal.strsignal(number)})"
    except ValueError:
        name = f"signal {number}"
    message = f"the program was ended by {name}" + (f" {where}" if where else "")
    remedy = "see what it printed, or debug it after 'unwarp port -g'"
    if number == signal.SIGKILL:
        remedy = "it may have run out of memory; make the run smaller"
    elif where and number in (signal.SIGSEGV, signal.SIGBUS):
        if where.kernel is not None:
            remedy = "pass --sanitize, which finds bad accesses in the original kernels"
        if where.has_overflowed:
            message += ", when its stack overflowed"
            remedy = "look for endless recursion, or a very large local array"
        elif where.address is not None:
            message += f", on reaching address {where.address:#x}"
    return _stopped(Cause.CRASH, message, remedy, where)


def exited(status: int, kernel: Signature | None, complaint: str, *, in_port: bool) -> Diagnostic:
    """For an exit while the program was stopped for us. `complaint` is what a muted run said."""
    place = Whereabouts(kernel=kernel, in_port=in_port) if kernel else "while it was being checked"
    lines = [f"the program exited with status {status} {place}", *complaint.splitlines()[:4]]
    span = kernel.span if kernel else None
    return Diagnostic(Cause.CRASH.value, "\n".join(lines), "see what it printed", span)


def timed_out(seconds: float, threads: Sequence[Whereabouts]) -> StoppedError:
    """The thread that has most to tell comes first."""
    where = next(iter(threads), None)
    message = f"the program was still running after {seconds:g} s" + (f", {where}" if where else "")
    remedy = "look for a loop that never ends; or raise --timeout, or make the run smaller"
    return _stopped(Cause.TIMEOUT, message, remedy, where)


def deadlocked(threads: Sequence[Whereabouts]) -> StoppedError:
    where = next(iter(threads), None)
    message = "every thread of the program waits for another" + (f", {where}" if where else "")
    for span in dict.fromkeys(other.span for other in threads[1:]):
        if span is not None and span != threads[0].span:
            message += f"\nanother thread waits at {display_path(span.path)}:{span.line}"
    remedy = "look for a lock that is never released, or a signal that is never sent"
    return _stopped(Cause.DEADLOCK, message, remedy, where)


def _stopped(cause: Cause, message: str, remedy: str, where: Whereabouts | None) -> StoppedError:
    return StoppedError(
        Diagnostic(cause.value, message, remedy, where.span if where else None), where
    )
