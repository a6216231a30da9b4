"""A launch as it is about to run, and the memory that it may touch."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum

from unwarp.ir.interface import DeviceVariable, Signature

Dim3 = tuple[int, int, int]


class Memory(Enum):
    DEVICE = 0
    MANAGED = 1
    PINNED = 2
    REGISTERED = 3
    VARIABLE = 4


@dataclass(frozen=True, slots=True)
class Region:
    """An allocation, or a device variable."""

    start: int
    size: int
    memory: Memory
    margin: int = 0  # The bytes on each side that belong to nothing, where a stray write shows.
    variable: DeviceVariable | None = None
    is_const: bool = False

    @property
    def end(self) -> int:
        return self.start + self.size

    @property
    def is_on_host(self) -> bool:
        return self.memory in (Memory.PINNED, Memory.REGISTERED)


class Regions:
    def __init__(self, regions: Iterable[Region]) -> None:
        self._sorted = sorted(regions, key=lambda region: region.start)
        self._starts = [region.start - region.margin for region in self._sorted]

    def __iter__(self) -> Iterator[Region]:
        return iter(self._sorted)

    def at(self, address: int) -> Region | None:
        """A pointer may lie just outside the region that it is meant for."""
        position = bisect_right(self._starts, address) - 1
        region = self._sorted[position] if position >= 0 else None
        return region if region and address <= region.end + region.margin else None

    def next_boundary(self, address: int) -> int:
        """The next address for which `at` has another answer. Null is taken to stand alone."""
        if region := self.at(address):
            return region.end + region.margin
        position = bisect_right(self._starts, address)
        return 1 if address == 0 else (*self._starts[position : position + 1], 2**64 - 1)[0]


@dataclass(frozen=True, slots=True)
class Launch:
    kernel: Signature
    number: int  # Among the launches of this kernel, from 1.
    grid: Dim3
    block: Dim3
    shared_bytes: int
    arguments: tuple[bytes, ...]
    regions: Regions
    on_fibers: bool = False  # In the program that runs, which may be an older port.
    has_other_threads: bool = False  # Of the host's, which go on meanwhile.
