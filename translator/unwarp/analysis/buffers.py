"""How a kernel uses each of its buffers, and so what it may keep of them on the chip."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from unwarp.analysis.accesses import read_by
from unwarp.analysis.pointers import Buffer, Elsewhere, Pointers, Roots, is_global, only_buffer
from unwarp.ir import build, walk
from unwarp.ir.nodes import Assign, Body, Call, Evaluate, Expr, Index, Member, Role, Stmt
from unwarp.ir.types import Pointer, Type

_COMMUTING = {"atomicAdd": "add", "atomicSub": "add"} | {
    f"atomic{name}": name.lower() for name in ("Min", "Max", "And", "Or", "Xor")
}


class Kind(Enum):
    LOAD = auto()
    STORE = auto()
    CALL = auto()  # An atomic, or another function that is given the address.


@dataclass(frozen=True, slots=True)
class Access:
    """One that may reach global memory."""

    place: Expr
    roots: Roots
    kind: Kind
    stmt: Stmt
    call: Call | None = None

    @property
    def writes(self) -> bool:
        return self.kind is Kind.STORE or (
            self.call is not None and self.call.role is not Role.PRINT
        )


@dataclass(frozen=True, slots=True)
class Reduction:
    operation: str
    type: Type


def atomic_name(call: Call) -> str:
    """Without its scope."""
    return call.callee.name.partition("_")[0]


class Buffers:
    """With `are_apart`, the launch has made sure that no written buffer overlaps another."""

    def __init__(
        self, body: Body, pointers: Pointers, *, are_apart: bool, has_fences: bool
    ) -> None:
        self.pointers, self.are_apart = pointers, are_apart
        self.accesses = [a for stmt in walk.statements(body) for a in self.accesses_of(stmt)]
        # Threads may then hand each other data, which must not linger on the chip.
        self.is_ordered = has_fences or any(
            access.call is not None and not isinstance(access.stmt, Evaluate) and access.writes
            for access in self.accesses
        )
        self._written = {access.roots for access in self.accesses if access.writes}

    def accesses_of(self, stmt: Stmt) -> Iterator[Access]:
        """The statement's own, with its store last."""
        found: list[tuple[Expr, Kind, Call | None]] = []
        for expr in read_by(stmt):
            if isinstance(expr, Index | Member):
                found.append((expr, Kind.LOAD, None))
            elif isinstance(expr, Call):
                given = (a for a in expr.arguments if isinstance(a.type, Pointer))
                found += ((build.dereference(pointer), Kind.CALL, expr) for pointer in given)
        if isinstance(stmt, Assign):
            found.append((stmt.place, Kind.STORE, None))
        for place, kind, call in found:
            if any(map(is_global, roots := self.pointers.of_place(place))):
                yield Access(place, roots, kind, stmt, call)

    def may_alias(self, one: Roots, other: Roots) -> bool:
        return not self.are_apart or Elsewhere.UNKNOWN in one | other or bool(one & other)

    def reaching(self, buffer: Buffer) -> list[Access]:
        return [a for a in self.accesses if self.may_alias(frozenset({buffer}), a.roots)]

    def is_read_only(self, roots: Roots) -> bool:
        return not any(self.may_alias(roots, written) for written in self._written)

    def is_plain(self, buffer: Buffer) -> bool:
        """Whether only loads and stores reach it, and they reach nothing else."""
        return not self.is_ordered and all(
            access.kind is not Kind.CALL and only_buffer(access.roots) == buffer
            for access in self.reaching(buffer)
        )

    def reduction_of(self, buffer: Buffer) -> Reduction | None:
        """The atomic that alone reaches it, if their order cannot matter and nothing reads it."""
        found = {
            Reduction(_COMMUTING[atomic_name(access.call)], access.call.type)
            if access.call is not None
            and atomic_name(access.call) in _COMMUTING
            and isinstance(access.stmt, Evaluate)
            and only_buffer(access.roots) == buffer
            else None
            for access in self.reaching(buffer)
        }
        return found.pop() if len(found) == 1 and self.are_apart else None
