"""What a target has made of a kernel, in terms that need no knowledge of its passes."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Budget:
    """What a kernel takes of one memory."""

    name: str
    capacity: int
    parts: dict[str, int]  # Bytes, by what they hold.

    @property
    def used(self) -> int:
        return sum(self.parts.values())


@dataclass(frozen=True, slots=True)
class Transfer:
    """One way in which a buffer's elements reach a core, or leave it."""

    buffer: str
    method: str  # "stream", "panel", "tile", "cache", "table", "partial results" or "single"
    direction: str  # "in", "out" or "both"


@dataclass(frozen=True, slots=True)
class Description:
    budgets: tuple[Budget, ...]
    transfers: tuple[Transfer, ...]
    vector_share: float  # Of the operations that each thread has to itself, as they are written.
