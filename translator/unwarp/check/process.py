"""Runs a program that has an agent, and outlives whatever becomes of it."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from unwarp.check import endings
from unwarp.check.channel import Channel, Message
from unwarp.check.endings import StoppedError, Whereabouts
from unwarp.check.symbols import Frame, Symbols
from unwarp.check.threads import descendants, endless_waits, thread_ids
from unwarp.ir.interface import Signature

_ANSWER_SECONDS = 3  # For a thread to say where it is.
_DEADLOCK_SECONDS = 3


class Process:
    """Use it in a `with`, which ends the program. It starts stopped, before its constructors."""

    def __init__(
        self,
        command: Sequence[str | Path],
        kernels: Mapping[str, Signature],
        symbols: Symbols,
        timeout: float | None,
        is_silent: bool,
    ) -> None:
        self._kernels, self._symbols, self._timeout = kernels, symbols, timeout
        self._deadline = time.monotonic() + (timeout or float("inf"))
        self._asleep: tuple[list[str] | None, float] = (None, 0.0)
        self._signals: list[Message] = []
        self._is_questioned = False
        self._modules: dict[int, str] = {}
        self.start: Message = {}
        self.muted_text = ""  # The start of what a muted run has written to stderr.
        self.on_report: Callable[[Message], None] = lambda _report: None
        sys.stdout.flush()
        self._socket, theirs = socket.socketpair()
        with theirs:
            environment = os.environ | {"UNWARP_AGENT_SOCKET": str(theirs.fileno())}
            stream = subprocess.DEVNULL if is_silent else None
            self._child = subprocess.Popen(
                command,
                stdin=stream,
                stdout=stream,
                stderr=stream,
                env=environment,
                pass_fds=[theirs.fileno()],
            )
        self._channel = Channel(self._socket, self._check_on_it)

    def __enter__(self) -> "Process":
        try:
            self.start = self.reply()
        except BaseException:
            self.__exit__()
            raise
        self.add_module("", self.start["base"])
        return self

    def __exit__(self, *_exception: object) -> None:
        for process in descendants(self._child.pid) if self._child.poll() is None else ():
            with suppress(OSError):
                os.kill(process, signal.SIGKILL)
        self._child.kill()
        self._child.wait()
        self._socket.close()

    def add_module(self, path: str, base: int) -> None:
        self._modules[base] = path

    def tell(self, verb: str, *numbers: int, payload: bytes | memoryview = b"") -> None:
        self._channel.send(verb, numbers, payload)

    def ask(self, verb: str, *numbers: int, payload: bytes | memoryview = b"") -> Message:
        self.tell(verb, *numbers, payload=payload)
        return self.reply()

    def reply(self) -> Message:
        """For when the program must not end."""
        while (message := self.next_message()) is not None:
            if message.get("event") != "unasked":  # Another thread is ending the program.
                return message
        raise StoppedError(None)

    def next_message(self) -> Message | None:
        """None once the program has exited."""
        while True:
            if time.monotonic() > self._deadline:
                self._check_on_it()
            try:
                message = self._channel.receive()
            except EOFError:
                break
            if message.get("event") == "signal":
                self._signals.append(message)
            elif message.get("event") == "muted":
                self.muted_text += message["text"]
            elif "code" in message:
                self.on_report(message)
            else:
                return message
        if (status := self.exit_status()) < 0:
            raise endings.crashed(-status, next(iter(self._whereabouts(-status)), None))
        return None

    def exit_status(self) -> int:
        while True:
            with suppress(subprocess.TimeoutExpired):
                return self._child.wait(0.25)
            self._check_on_it()

    @contextmanager
    def off_the_clock(self) -> Iterator[None]:
        started = time.monotonic()
        yield
        self._deadline += time.monotonic() - started

    def _check_on_it(self) -> None:
        now = time.monotonic()
        if self._is_questioned:
            if now > self._deadline:
                raise EOFError
        elif now > self._deadline:
            assert self._timeout is not None
            raise endings.timed_out(self._timeout, self._question())
        elif (waits := endless_waits(self._child.pid)) is None or waits != self._asleep[0]:
            self._asleep = waits, now
        elif now - self._asleep[1] > _DEADLOCK_SECONDS:
            raise endings.deadlocked(self._question())

    def _question(self) -> list[Whereabouts]:
        """Asks each thread where it is."""
        self._is_questioned, self._deadline = True, time.monotonic() + _ANSWER_SECONDS
        threads = thread_ids(self._child.pid) if self.start else []
        for thread in threads:
            with suppress(ProcessLookupError):
                os.kill(thread, self.start["question"])
        with suppress(EOFError):
            while len(self._signals) < len(threads):
                if (message := self._channel.receive()).get("event") == "signal":
                    self._signals.append(message)
        return self._whereabouts()

    def _whereabouts(self, number: int | None = None) -> list[Whereabouts]:
        """Of the threads that got a signal, starting with the one that has most to tell."""
        events = [event for event in self._signals if number in (None, event["signal"])]
        return sorted(
            map(self._decode, events),
            key=lambda w: (w.in_port or bool(w.thread), w.kernel is not None, w.span is not None),
            reverse=True,
        )

    def _decode(self, event: Message) -> Whereabouts:
        # All but the first are return addresses, which may belong to the next line.
        addresses = [address - (depth > 0) for depth, address in enumerate(event["stack"])]
        span = self._symbols.locate(map(self._frame, addresses))
        number = event.get("kernel", -1)
        kernel = self._kernels.get(self.start["kernels"][number]) if number >= 0 else None
        block, thread = (tuple(event[key]) if key in event else None for key in ("block", "thread"))
        return Whereabouts(
            span or (kernel.span if kernel else None),
            kernel,
            bool(event["in_port"]),
            block,
            thread,
            event.get("address"),
            event.get("stack_pointer", 0),
        )

    def _frame(self, address: int) -> Frame:
        base = max((base for base in self._modules if base <= address), default=None)
        return {
            "module": None if base is None else self._modules[base],
            "offset": address - (base or 0),
        }
