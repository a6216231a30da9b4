"""Sets a launch from elsewhere up in a stopped program, at new addresses."""

import struct
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from unwarp.check.agent import Agent
from unwarp.check.buffers import Buffers, Read
from unwarp.check.endings import StoppedError
from unwarp.check.launches import Launch, Region
from unwarp.check.layouts import Values, leaves
from unwarp.ir.types import POINTER_BYTES, ULONG, Type, is_float, size_of
from unwarp.source.diagnostics import Diagnostic

_ARGUMENT_ALIGNMENT = 256


class Relocation:
    """Moves pointers from one set of regions to another."""

    def __init__(self, moves: list[tuple[Region, int]]) -> None:
        moves = sorted(moves, key=lambda move: move[0].start)
        self._lows = np.array([old.start - old.margin for old, _ in moves], np.uint64)
        self._highs = np.array([old.end + old.margin for old, _ in moves], np.uint64)
        self._shifts = np.array([(new - old.start) % 2**64 for old, new in moves], np.uint64)

    def apply(self, data: bytearray, element: Type) -> bytearray:
        """Integers of a pointer's size may hold one too, and so may bytes of unknown type."""
        if size_of(element) == 1:
            element = ULONG
        if len(data) >= size_of(element) and len(self._lows):
            for leaf in leaves(element):
                if leaf.dtype.itemsize == POINTER_BYTES and not is_float(leaf.type):
                    self._move(leaf.values(data, size_of(element)).view(np.uint64))
        return data

    def _move(self, words: Values) -> None:
        near = (words >= self._lows[0]) & (words <= self._highs[-1])
        candidates = words[near]
        owners = np.searchsorted(self._lows, candidates, side="right") - 1
        is_inside = candidates <= self._highs[owners]
        words[near] = np.where(is_inside, candidates + self._shifts[owners], candidates)


class Stage:
    """`foreign` has the addresses of the place that the launch comes from, as does `read`."""

    def __init__(self, agent: Agent, foreign: Launch, read: Read) -> None:
        self._agent, self._foreign = agent, foreign
        self._buffers = Buffers(foreign, read)
        self._addresses = {region: self._place(region) for region in foreign.regions}
        self._inward = Relocation(list(self._addresses.items()))
        self.upload(read)

    def upload(self, read: Read) -> None:
        for here, there, size, element in self._pieces():
            self._agent.write(here, self._inward.apply(bytearray(read(there, size)), element))

    def download(self) -> Iterator[tuple[int, bytearray]]:
        """Each piece of memory, with its foreign address."""
        moves = [(replace(old, start=new), old.start) for old, new in self._addresses.items()]
        outward = Relocation(moves)
        for here, there, size, element in self._pieces():
            yield there, outward.apply(self._agent.read(here, size), element)

    def begin(self) -> Launch:
        """The program then stands before the launch, until `end`."""
        process, foreign = self._agent.process, self._foreign
        number = process.start["kernels"].index(foreign.kernel.key)
        event = process.ask("launch", number, len(foreign.arguments), payload=self._payload())
        if "error" in event:
            message = (
                f"'{foreign.kernel.name}' cannot be launched with a grid of {foreign.grid}, blocks "
                f"of {foreign.block} and {foreign.shared_bytes} bytes of dynamic shared memory"
            )
            remedy = "keep within the device's limits and the kernel's __launch_bounds__"
            raise StoppedError(Diagnostic("invalid-launch", message, remedy, foreign.kernel.span))
        self._agent.note_allocations(event)
        return replace(self._agent.launch_in(event, foreign.kernel), number=foreign.number)

    def end(self) -> None:
        self._agent.resume()
        self._agent.process.reply()
        for region, address in self._addresses.items():
            if region.variable is None:
                self._agent.process.ask("free", address)

    def _place(self, region: Region) -> int:
        if region.variable is not None:
            return self._agent.variables[region.variable.key].start
        reply = self._agent.process.ask("allocate", max(region.size, 1))
        if reply["error"]:
            message = f"there is no room for a buffer of {region.size} bytes"
            raise StoppedError(Diagnostic("out-of-memory", message, "use a machine with more"))
        return int(reply["address"])

    def _pieces(self) -> Iterator[tuple[int, int, int, Type]]:
        """The address here, the foreign address, the size and the type of each."""
        for region, start in self._addresses.items():
            for buffer in () if region.is_const else self._buffers.within(region, margins=False):
                for address, size in buffer.pieces():
                    yield start + address - region.start, address, size, buffer.element

    def _payload(self) -> bytes:
        foreign = self._foreign
        words = [*foreign.grid, *foreign.block, foreign.shared_bytes]
        payload = bytearray(8 * (len(words) + len(foreign.arguments)))
        for parameter, argument in zip(foreign.kernel.parameters, foreign.arguments, strict=True):
            payload += bytes(-len(payload) % _ARGUMENT_ALIGNMENT)
            words.append(len(payload))
            payload += self._inward.apply(bytearray(argument), parameter.type)
        struct.pack_into(f"{len(words)}Q", payload, 0, *words)
        return bytes(payload)
