"""What the generator knows at one point of a kernel: types, variables and divergence."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from random import Random
from typing import Any


class Level(IntEnum):
    """The largest group of threads that surely agrees on a value, or on reaching a statement."""

    BLOCK = 0
    WARP = 1
    THREAD = 2


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    signed: bool = True
    real: bool = False
    suffix: str = ""

    def __str__(self) -> str:
        return self.name


BOOL = Type("bool", 1, signed=False)
BYTE = Type("unsigned char", 8, signed=False)
SHORT = Type("short", 16)
INT = Type("int", 32)
UNSIGNED = Type("unsigned", 32, signed=False, suffix="u")
LONG = Type("long long", 64, suffix="ll")
ULONG = Type("unsigned long long", 64, signed=False, suffix="ull")
FLOAT = Type("float", 32, real=True, suffix="f")
DOUBLE = Type("double", 64, real=True)

NARROW = (BOOL, Type("signed char", 8), BYTE, SHORT, Type("unsigned short", 16, signed=False))
WORDS = (INT, UNSIGNED, LONG, ULONG)
INTEGERS = (*NARROW, *WORDS, INT, UNSIGNED)
TYPES = (*INTEGERS, FLOAT, FLOAT, DOUBLE)


@dataclass(frozen=True)
class Variable:
    """Any lvalue. Only values and control flow of at most its level may change it."""

    name: str
    type: Type
    level: Level = Level.THREAD
    writable: bool = True
    shape: tuple[int, ...] = ()
    small: bool = False  # within the range of a short


@dataclass(frozen=True)
class Function:
    name: str
    result: Type
    parameters: tuple[Type, ...]


@dataclass(frozen=True)
class Jump:
    """A way out of an enclosing construct, which was planned to diverge up to `level`."""

    statement: str
    level: Level


@dataclass
class Scope:
    random: Random
    serials: Iterator[int] = field(default_factory=itertools.count)
    variables: list[Variable] = field(default_factory=list)
    level: Level = Level.BLOCK
    depth: int = 0
    jumps: dict[str, Jump] = field(default_factory=dict)
    free_counters: tuple[str, ...] = ()
    # The kernel's buffers, thread numbers and `trace` are visible.
    in_kernel: bool = False
    uses_warp: bool = False
    # In a helper with no barrier or warp operation, nothing needs to be uniform.
    ignores_levels: bool = False
    # The element type of the shared array `tile`. It is only written between two barriers.
    tile: Type | None = None
    record: str | None = None
    pure_helper: Function | None = None
    mutating_helper: Function | None = None
    collective_helper: Function | None = None

    def fresh(self, stem: str) -> str:
        return f"{stem}{next(self.serials)}"

    def nested(self, level: Level = Level.BLOCK, **changes: Any) -> Scope:
        defaults = {"variables": list(self.variables), "depth": self.depth + 1}
        return replace(self, level=max(self.level, level), **(defaults | changes))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def any_level(self) -> Level:
        """A level for a condition. It may be lower than the scope's own."""
        return self.random.choices(list(Level), weights=(4, 2 if self.uses_warp else 1, 4))[0]

    def targets(self) -> list[Variable]:
        return [each for each in self.variables if each.writable and each.level >= self.level]

    def thread_scalars(self) -> list[Variable]:
        return [each for each in self.targets() if each.level == Level.THREAD and not each.shape]
