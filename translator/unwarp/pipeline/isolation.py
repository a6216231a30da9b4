"""Runs a translation in a process of its own, because absurd nesting can crash Clang."""

import gc
import multiprocessing
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from multiprocessing.connection import Connection, wait
from typing import Generic, TypeVar

from unwarp.source.diagnostics import Diagnostic, InvalidInputError, PortError

Progress = Callable[[str], None]
Result = TypeVar("Result")

PARSING = "Parsing"
# Long chains of `+` or `else if` are deep trees, and we walk trees recursively.
_RECURSION_LIMIT = 20_000
_STACK_BYTES = 512 << 20
_ALLOCATIONS_PER_COLLECTION = 50_000


def run_isolated(work: Callable[[Progress], Result], progress: Progress) -> Result:
    with closing(_Child(work)) as child:
        while (outcome := child.receive(progress)) is None:
            pass
    if isinstance(outcome[0], Exception):
        raise outcome[0]
    return outcome[0]


def run_each_isolated(
    works: Sequence[Callable[[Progress], Result]], at_once: int, show_count: Callable[[int], None]
) -> list[Result | Exception]:
    """Gives each one's result, or what it raised. `show_count` is told how many have ended."""
    outcomes: dict[int, Result | Exception] = {}
    running: dict[int, _Child[Result]] = {}
    try:
        while len(outcomes) < len(works):
            show_count(len(outcomes))
            for number in range(len(outcomes) + len(running), len(works))[: at_once - len(running)]:
                running[number] = _Child(works[number])
            ready = wait([child.receiver for child in running.values()])
            for number, child in list(running.items()):
                if child.receiver in ready and (outcome := child.receive(lambda _step: None)):
                    outcomes[number] = outcome[0]
                    running.pop(number).close()
    finally:
        for child in running.values():
            child.close()
    return [outcomes[number] for number in range(len(works))]


class _Child(Generic[Result]):
    def __init__(self, work: Callable[[Progress], Result]) -> None:
        context = multiprocessing.get_context("fork")
        self.receiver, sender = context.Pipe(duplex=False)
        self._process = context.Process(target=_in_child, args=(work, sender, self.receiver))
        self._process.start()
        sender.close()
        self._step: str | None = None

    def receive(self, progress: Progress) -> tuple[Result | Exception] | None:
        """Takes one message. None if the work goes on."""
        try:
            message = self.receiver.recv()
        except (EOFError, OSError):
            self._process.join()
            status = self._process.exitcode
            if self._step == PARSING and status in (-signal.SIGSEGV, -signal.SIGBUS):
                return (InvalidInputError(too_deep("Clang ran out of stack")),)
            return (RuntimeError(f"the translator ended with status {status}"),)
        if isinstance(message, str):
            self._step = message
            progress(message)
            return None
        kind, arguments = message
        return (arguments if kind is None else kind(*arguments),)

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._process.close()
        self.receiver.close()


def too_deep(cause: str) -> Diagnostic:
    return Diagnostic(
        "nesting-too-deep",
        f"the source nests too deeply: {cause}",
        "split its longest expression or chain of statements",
    )


def _in_child(work: Callable[[Progress], object], sender: Connection, receiver: Connection) -> None:
    def report() -> None:
        outcome: object
        try:
            outcome = None, work(sender.send)
        except PortError as error:
            outcome = type(error), error.diagnostics
        except Exception:
            outcome = RuntimeError, (f"the translator failed:\n{traceback.format_exc()}",)
        with suppress(BrokenPipeError):  # The parent was killed.
            sender.send(outcome)

    receiver.close()  # Or a write would wait for ever once the parent is gone.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what an interrupt does.
    gc.freeze()  # Collections need not search the parent's objects, nor copy their pages.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    sys.setrecursionlimit(_RECURSION_LIMIT)
    threading.stack_size(_STACK_BYTES)
    worker = threading.Thread(target=report)
    worker.start()
    worker.join()
