"""Our end of the socket to a program's agent. runtime/tools/agent/channel.hpp has the format."""

import json
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

Message = dict[str, Any]

_COMMAND_BYTES = 128
_POLL_SECONDS = 0.25
_RECEIVE_BYTES = 1 << 16


class Channel:
    """`while_waiting` is called now and then during a silence, and may raise to end it."""

    def __init__(self, connection: socket.socket, while_waiting: Callable[[], None]) -> None:
        self._socket = connection
        self._socket.settimeout(_POLL_SECONDS)
        self._while_waiting = while_waiting
        self._buffer = bytearray()

    def send(self, verb: str, numbers: tuple[int, ...], payload: bytes | memoryview) -> None:
        first, second, third = (*numbers, 0, 0, 0)[:3]
        line = f"{verb} {first:d} {second:d} {third:d} {len(payload)}".encode()
        rest = memoryview(line.ljust(_COMMAND_BYTES) + payload)
        with suppress(ConnectionError):  # The next receive finds out that the program has ended.
            while rest:
                try:
                    rest = rest[self._socket.send(rest, socket.MSG_NOSIGNAL) :]
                except TimeoutError:
                    self._while_waiting()

    def receive(self) -> Message:
        """Raises EOFError once the program has ended."""
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            searched = len(self._buffer)
            piece = memoryview(bytearray(_RECEIVE_BYTES))
            self._buffer += piece[: self._receive_into(piece)]
        message: Message = json.loads(self._buffer[:end].decode(errors="surrogateescape"))
        del self._buffer[: end + 1]
        if "payload" in message:
            message["payload"] = self._payload(message["payload"])
        return message

    def _payload(self, size: int) -> bytearray:
        payload, filled = bytearray(size), min(size, len(self._buffer))
        payload[:filled] = self._buffer[:filled]
        del self._buffer[:filled]
        while filled < size:
            filled += self._receive_into(memoryview(payload)[filled:])
        return payload

    def _receive_into(self, space: memoryview) -> int:
        while True:
            try:
                count = self._socket.recv_into(space)
            except TimeoutError:
                self._while_waiting()
                continue
            except ConnectionError:
                count = 0
            if count == 0:
                raise EOFError
            return count
