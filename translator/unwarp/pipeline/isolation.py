"""Runs a translation in a process of its own, because absurd nesting can crash Clang."""

import gc
import multiprocessing
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar

from unwarp.source.diagnostics import Diagnostic, InvalidInputError, PortError

Progress = Callable[[str], None]
Result = TypeVar("Result")

PARSING = "Parsing"
# Long chains of `+` or `else if` are deep trees, and we walk trees recursively.
_RECURSION_LIMIT = 20_000
_STACK_BYTES = 512 << 20
_ALLOCATIONS_PER_COLLECTION = 50_000


def run_isolated(work: Callable[[Progress], Result], progress: Progress) -> Result:
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_in_child, args=(work, sender, receiver))
    child.start()
    sender.close()
    step = None
    try:
        while isinstance(message := receiver.recv(), str):
            progress(step := message)
    except EOFError:
        child.join()
        if step == PARSING and child.exitcode in (-signal.SIGSEGV, -signal.SIGBUS):
            raise InvalidInputError(too_deep("Clang ran out of stack")) from None
        raise RuntimeError(f"the translator ended with status {child.exitcode}") from None
    finally:
        child.kill()
        child.join()
        receiver.close()
    kind, arguments = message
    if kind is not None:
        raise kind(*arguments)
    result: Result = arguments
    return result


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
