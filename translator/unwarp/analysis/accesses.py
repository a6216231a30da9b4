"""How the addresses of a memory access lie across a gang."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto

from unwarp.analysis.uniformity import Shape, Uniformity
from unwarp.analysis.usage import find_usage, written_symbol
from unwarp.ir import walk
from unwarp.ir.nodes import (
    AddressOf,
    Assign,
    Binary,
    Body,
    Call,
    Cast,
    Declare,
    Expr,
    If,
    Index,
    Member,
    Role,
    Stmt,
    Storage,
    Symbol,
    Var,
)


class Pattern(Enum):
    REGISTER = auto()  # A local that no lane indexes in its own way. It is not in memory.
    UNIFORM = auto()
    CONTIGUOUS = auto()
    STEPPED = auto()  # Evenly spaced, and perhaps contiguous.
    COMPUTED = auto()  # From the thread's index, as by a clamp or a remainder. Often contiguous.
    INDIRECT = auto()  # From what the lanes have read.
    OWN_ELEMENT = auto()  # Of a local array, at an index that varies.


class Accesses:
    def __init__(self, body: Body, facts: Uniformity) -> None:
        self._facts = facts
        self._from_data: set[Symbol] = set()
        usage = find_usage(body)
        self._fixed = {
            stmt.symbol: stmt.value
            for stmt in walk.statements(body)
            if isinstance(stmt, Declare) and stmt.value and usage.is_fixed(stmt.symbol)
        }
        pending = [s for s in walk.statements(body) if isinstance(s, Assign | Declare | If)]
        while found := {s for s in pending if any(map(self.depends_on_data, _inputs(s)))}:
            self._from_data.update(filter(None, map(walk.declared_symbol, found)))
            written = filter(None, map(written_symbol, walk.statements(found)))
            self._from_data.update(s for s in written if facts.of(Var(s)) is Shape.LANES)
            pending = [stmt for stmt in pending if stmt not in found]

    def declare(self, load: Declare) -> None:
        """Takes note of a new variable, which holds what the lanes have read."""
        self._facts.shapes[load.symbol] = Shape.LANES
        self._from_data.add(load.symbol)

    def depends_on_data(self, expr: Expr) -> bool:
        """Whether it differs between lanes by what they have read from memory."""
        match expr:
            case Var() | Index() | Member():
                if self._is_in_registers(expr):
                    is_data = walk.root_symbol(expr) in self._from_data
                    return is_data or any(map(self.depends_on_data, walk.address_operands(expr)))
                return self._facts.of_address(expr).is_varying
            case AddressOf(place):
                return any(map(self.depends_on_data, walk.address_operands(place)))
            case Call(role=Role.ATOMIC):
                return True
        return any(map(self.depends_on_data, walk.operands(expr)))

    def pattern(self, place: Expr) -> Pattern:
        shape = self._facts.of_address(place)
        if self._is_in_registers(place):
            return Pattern.OWN_ELEMENT if shape.is_varying else Pattern.REGISTER
        if shape is Shape.LANES:
            is_indirect = any(map(self.depends_on_data, walk.address_operands(place)))
            return Pattern.INDIRECT if is_indirect else Pattern.COMPUTED
        if not shape.is_varying:
            return Pattern.UNIFORM
        is_ramp = isinstance(place, Index) and self._facts.of(place.index) is Shape.RAMP
        return Pattern.CONTIGUOUS if is_ramp else Pattern.STEPPED

    def has_wide_step(self, place: Expr) -> bool:
        """Whether the lanes' addresses differ by something that was multiplied, as in a[3 * i]."""
        if walk.is_part(place) and self._facts.of_address(walk.operands(place)[0]).is_varying:
            return isinstance(place, Member) or self._is_scaled(walk.operands(place)[1])
        return all(map(self._is_scaled, walk.address_operands(place)))

    def _is_scaled(self, expr: Expr) -> bool:
        if not self._facts.of(expr).is_varying:
            return True
        match expr:
            case Var(symbol):
                return symbol in self._fixed and self._is_scaled(self._fixed[symbol])
            case AddressOf(place):
                return self.has_wide_step(place)
            case Binary("+" | "-") | Cast():
                return all(map(self._is_scaled, walk.operands(expr)))
        return isinstance(expr, Binary) and expr.operator in ("*", "<<")

    def is_memory(self, expr: Expr) -> bool:
        return isinstance(expr, Var | Index | Member) and not self.is_private(expr)

    def reads_memory(self, expr: Expr) -> bool:
        return any(map(self.is_memory, evaluated_in([expr])))

    def is_private(self, place: Expr) -> bool:
        """Whether no store through a pointer can change it."""
        root = walk.root_symbol(place)
        return self._is_in_registers(place) or (
            root is not None and root.storage is Storage.ARGUMENT
        )

    def _is_in_registers(self, place: Expr) -> bool:
        root = walk.root_symbol(place)
        is_local = root is not None and root.storage is Storage.LOCAL
        return is_local and root not in self._facts.in_memory


def _inputs(stmt: Stmt) -> list[Expr]:
    """What decides the values that it gives: for a branch, through the assignments inside."""
    return [stmt.value] if isinstance(stmt, Assign) else walk.expressions(stmt)


def evaluated(stmt: Stmt) -> Iterator[Expr]:
    """The statement's operations and the places that it reads or writes, but not their parts."""
    return evaluated_in(walk.expressions(stmt))


def read_by(stmt: Stmt) -> Iterator[Expr]:
    """The same, without the place that it stores to."""
    if isinstance(stmt, Assign):
        return evaluated_in([*walk.address_operands(stmt.place), stmt.value])
    return evaluated(stmt)


def evaluated_in(values: Iterable[Expr]) -> Iterator[Expr]:
    pending = list(values)
    while pending:
        yield (expr := pending.pop())
        if isinstance(expr, AddressOf):
            pending += walk.address_operands(expr.place)
        elif isinstance(expr, Var | Index | Member):
            pending += walk.address_operands(expr)
        else:
            pending += walk.operands(expr)
