"""What each pointer may point into, wherever in the kernel it is."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeAlias

from unwarp.analysis.accesses import read_by
from unwarp.ir import build, walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import (
    AddressOf,
    Assign,
    Binary,
    Body,
    Call,
    Cast,
    Declare,
    Expr,
    Index,
    Member,
    Role,
    Select,
    Stmt,
    Storage,
    String,
    Symbol,
    Var,
)
from unwarp.ir.types import BOOL, Pointer, Record, size_of

_FORGETTING = frozenset({"-", "%", *build.COMPARISONS})  # No address comes out of these.


@dataclass(frozen=True, slots=True)
class Buffer:
    """What a launch's pointer points into. The pointer lies `offset` bytes into a parameter."""

    parameter: Symbol
    offset: int
    place: Expr = field(compare=False)

    @property
    def name(self) -> str:
        return self.place.field.name if isinstance(self.place, Member) else self.parameter.name


class Elsewhere(Enum):
    UNKNOWN = auto()  # Any global memory.
    STRING = auto()


Root: TypeAlias = Symbol | Buffer | Elsewhere
Roots: TypeAlias = frozenset[Root]
_NOTHING: Roots = frozenset()


def is_global(root: Root) -> bool:
    return isinstance(root, Buffer) or root is Elsewhere.UNKNOWN


def only_buffer(roots: Roots) -> Buffer | None:
    root = next(iter(roots), None)
    return root if len(roots) == 1 and isinstance(root, Buffer) else None


class Pointers:
    """The kernel's global variables must have become parameters."""

    def __init__(self, body: Body) -> None:
        self.buffers: dict[Buffer, None] = {}
        self.follows_pointers = False  # It finds addresses in global memory, or leaves them there.
        self._contents: dict[Root, Roots] = defaultdict(frozenset)
        self._punned: set[Root] = set()  # They may get a pointer's bytes as other types.
        self._escaped: Roots = _NOTHING  # What a pointer of unknown origin may point into, besides.
        statements = list(walk.statements(body))
        progress = None
        while progress != (progress := self._measure()):
            for stmt in statements:
                self._visit(stmt)

    def of_value(self, pointer: Expr) -> Roots:
        match pointer:
            case String():
                return frozenset({Elsewhere.STRING})
            case AddressOf(place):
                return self.of_place(place)
            case Cast(operand):
                return self.of_value(operand) if _is_pointer(operand) else self._unknown()
            case Select(_, if_true, if_false):
                return self.of_value(if_true) | self.of_value(if_false)
            case Var() | Index() | Member():
                held = (self._held_in(root, pointer) for root in self.of_place(pointer))
                return _NOTHING.union(*held)
        return _NOTHING

    def of_place(self, place: Expr) -> Roots:
        while walk.is_part(place):
            place = walk.operands(place)[0]
        if isinstance(place, Var):
            return frozenset({place.symbol})
        return self.of_value(walk.operands(place)[0])

    def declare(self, symbol: Symbol, value: Expr) -> None:
        """Takes note of a variable that a pass adds."""
        if _is_pointer(value):
            self._contents[symbol] = self.of_value(value)

    def _measure(self) -> int:
        return sum(map(len, self._contents.values())) + len(self._punned) + len(self._escaped)

    def _unknown(self) -> Roots:
        self.follows_pointers = True
        return self._escaped | {Elsewhere.UNKNOWN}

    def _held_in(self, root: Root, place: Expr) -> Roots:
        if isinstance(root, Symbol) and root.storage is Storage.ARGUMENT:
            offset = _constant_offset(place)
            if offset is None:
                return self._unknown()
            self.buffers[buffer := Buffer(root, offset, place)] = None
            return frozenset({buffer})
        if isinstance(root, Symbol) and root not in self._punned:
            return self._contents[root]
        return self._contents[root] | self._unknown()

    def _escape(self, roots: Roots) -> None:
        self._escaped |= {root for root in roots if not is_global(root)}

    def _visit(self, stmt: Stmt) -> None:
        self._visit_values(stmt)
        if not isinstance(stmt, Assign | Declare) or stmt.value is None:
            return
        place = stmt.place if isinstance(stmt, Assign) else Var(stmt.symbol)
        holders = self.of_place(place)
        if not _is_pointer(place):
            if walk.root_symbol(place) is None or any(map(_is_in_union, _parts_of(place))):
                self._punned |= holders
            return
        roots = self.of_value(stmt.value)
        for holder in holders:
            self._contents[holder] |= roots
        if not isinstance(place, Var):
            self._escape(roots)
        self.follows_pointers |= bool(roots) and any(map(is_global, holders))

    def _visit_values(self, stmt: Stmt) -> None:
        parts = list(read_by(stmt))
        forgotten = {
            id(operand)
            for expr in parts
            if isinstance(expr, Binary) and (expr.operator in _FORGETTING or _is_alignment(expr))
            for operand in walk.operands(expr)
        }
        for expr in parts:
            if _is_pointer(expr):
                self.of_value(expr)
            elif isinstance(expr, Cast) and _is_pointer(expr.operand) and expr.type != BOOL:
                roots = self.of_value(expr.operand)
                self._escape(roots)
                self.follows_pointers |= id(expr) not in forgotten and any(map(is_global, roots))
            elif isinstance(expr, Call) and expr.role is Role.ATOMIC:
                self._punned |= self.of_value(expr.arguments[0])


def _is_pointer(expr: Expr) -> bool:
    return isinstance(expr.type, Pointer)


def _is_alignment(expr: Binary) -> bool:
    return expr.operator == "&" and 0 < (constant_value(expr.right) or 0) < 256


def _parts_of(place: Expr) -> Iterator[Expr]:
    while walk.is_part(place):
        yield place
        place = walk.operands(place)[0]


def _is_in_union(part: Expr) -> bool:
    return (
        isinstance(part, Member) and isinstance(part.base.type, Record) and part.base.type.is_union
    )


def _constant_offset(place: Expr) -> int | None:
    offset = 0
    for part in _parts_of(place):
        if isinstance(part, Member):
            offset += part.field.offset
        elif (position := constant_value(walk.operands(part)[1])) is not None:
            offset += position * size_of(part.type)
        else:
            return None
    return offset
