"""How values and control flow vary among threads. Unproven means varying.

A gang is the threads that run in lockstep, one to a lane. A variable varies if a value assigned
to it does, or if it is assigned while some threads wait elsewhere and will read it again.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from unwarp.analysis.liveness import Live, find_liveness
from unwarp.analysis.usage import find_usage
from unwarp.ir import build, walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import (
    FIRST_LANE,
    AddressOf,
    Assign,
    Barrier,
    Binary,
    Body,
    Builtin,
    Call,
    Cast,
    Declare,
    Expr,
    If,
    Index,
    Jump,
    Loop,
    Member,
    Role,
    Scope,
    Select,
    Stmt,
    Storage,
    Symbol,
    Target,
    Var,
)
from unwarp.ir.types import INT, Pointer, Type, is_integer, is_scalar, size_of

_WARP_SIZE = 32


class Shape(IntEnum):
    BLOCK = 0  # The same in the whole block, and computed once, between its phases.
    GANG = 1  # The same in all lanes.
    RAMP = 2  # One more in each lane than in the one before.
    STEPPED = 3  # The same amount more in each lane than in the one before.
    LANES = 4  # Anything.

    @property
    def is_varying(self) -> bool:
        return self >= Shape.RAMP

    def join(self, other: "Shape") -> "Shape":
        """The shape of a variable that holds either."""
        if Shape.RAMP in (self, other) and self != other:
            return max(Shape.STEPPED, self, other)
        return max(self, other)


def combined(shapes: Iterable[Shape]) -> Shape:
    """The shape of an arbitrary function of values with these shapes."""
    highest = max(shapes, default=Shape.BLOCK)
    return Shape.LANES if highest.is_varying else highest


@dataclass(slots=True)
class Uniformity:
    thread_index: Mapping[str, Shape]  # For each axis.
    shapes: dict[Symbol, Shape] = field(default_factory=dict)
    in_memory: set[Symbol] = field(default_factory=set)  # Locals whose address is taken.
    blended: set[Symbol] = field(default_factory=set)  # Idle lanes must keep their values.
    unblended: set[Stmt] = field(default_factory=set)  # But no idle lane reads what these assign.
    jumps: dict[Target, Shape] = field(default_factory=dict)  # Which threads take them together.
    for_block: set[Stmt] = field(default_factory=set)  # Control flow that spans phases.

    @property
    def has_one_lane(self) -> bool:
        return self.thread_index.get("x") is Shape.GANG

    def of_jumps(self, target: Target) -> Shape:
        return self.jumps.get(target, Shape.BLOCK)

    def of(self, expr: Expr) -> Shape:
        if isinstance(expr, Var | Index | Member):
            return self._of_contents(expr)
        if isinstance(expr, AddressOf):
            return self.of_address(expr.place)
        if isinstance(expr, Builtin):
            return self.thread_index[expr.axis] if expr.variable == "threadIdx" else Shape.BLOCK
        shape = of_operation(expr, [self.of(operand) for operand in walk.operands(expr)])
        return Shape.GANG if shape.is_varying and self.has_one_lane else shape

    def of_address(self, place: Expr) -> Shape:
        # Each lane has its own copy of a local, one after the other.
        start = Shape.STEPPED if walk.root_symbol(place) in self.in_memory else Shape.BLOCK
        return of_sum([start, *map(self.of, walk.address_operands(place))])

    def _of_contents(self, place: Expr) -> Shape:
        root = walk.root_symbol(place)
        if root is not None and root.storage is Storage.LOCAL and root not in self.in_memory:
            own = self.shapes.get(root, Shape.BLOCK)
            return own if isinstance(place, Var) else combined([own, self.of_address(place)])
        if (
            root is not None
            and root.storage is Storage.ARGUMENT
            and not walk.address_operands(place)
        ):
            return self.shapes.get(root, Shape.BLOCK)
        # Memory may change between one gang's turn and the next.
        return combined([Shape.GANG, self.of_address(place)])


def of_operation(expr: Expr, operands: list[Shape]) -> Shape:
    """The shape of an operation's result, given the shapes of its operands."""
    if isinstance(expr, Call):
        return _of_call(expr, operands)
    if any(shape.is_varying for shape in operands) and Shape.LANES not in operands:
        return _of_progressions(expr, operands)
    return combined(operands)


def of_sum(parts: Iterable[Shape]) -> Shape:
    """The shape of an address, given those of its pointer and its indices."""
    shapes = list(parts)
    varying = [shape for shape in shapes if shape.is_varying]
    return Shape.STEPPED if varying in ([Shape.RAMP], [Shape.STEPPED]) else combined(shapes)


def _of_call(call: Call, operands: list[Shape]) -> Shape:
    if call.role is Role.GANG:
        return Shape.GANG if call.callee == FIRST_LANE else Shape.RAMP
    if call.role is Role.PURE:
        return combined(operands)
    if call.role is Role.WARP:
        return Shape.GANG if _answers_all_alike(call, operands) else Shape.LANES
    return Shape.LANES if call.has_effects else combined([Shape.GANG, *operands])


def _answers_all_alike(call: Call, operands: list[Shape]) -> bool:
    name = call.callee.name
    if name == "shuffle":
        return not operands[2].is_varying and constant_value(call.arguments[3]) == _WARP_SIZE
    is_vote = name == "ballot" or name.startswith("vote")
    return name == "active_lanes" or (is_vote and not operands[0].is_varying)


def _of_progressions(expr: Expr, operands: list[Shape]) -> Shape:
    """Mirrors the lanes library, in which these are exact however they wrap."""
    if not _holds_progressions(expr.type):
        return Shape.LANES
    varies = [shape.is_varying for shape in operands]
    match expr, varies:
        case (Binary("+"), [True, False] | [False, True]) | (Binary("-"), [True, False]):
            return max(operands)
        case Binary("-"), _ if operands == [Shape.RAMP, Shape.RAMP]:
            return Shape.GANG
        case Binary("+" | "-"), [True, True]:
            return Shape.STEPPED if size_of(expr.type) == INT.size else Shape.LANES
        case (Binary("-" | "*"), [False, True]) | (Binary("*" | "<<"), [True, False]):
            return Shape.STEPPED
        case Cast(), _:
            return operands[0] if size_of(expr.type) == INT.size else Shape.STEPPED
        case Select(), [False, *_]:
            return operands[1].join(operands[2])
    return Shape.LANES


def _holds_progressions(type_: Type) -> bool:
    return isinstance(type_, Pointer) or (is_integer(type_) and size_of(type_) >= INT.size)


def compares_wide_lanes(condition: Expr, facts: Uniformity) -> bool:
    """Whether it compares values of 64 bits that differ between lanes in any way."""
    return any(
        isinstance(part, Binary)
        and part.operator in build.COMPARISONS
        and size_of(part.left.type) > INT.size
        and Shape.LANES in (facts.of(part.left), facts.of(part.right))
        for part in walk.subexpressions([condition])
    )


def find_uniformity(
    body: Body, thread_index: Mapping[str, Shape], parameters: Mapping[Symbol, Shape]
) -> Uniformity:
    facts = Uniformity(thread_index, dict(parameters))
    usage = find_usage(body)
    if not facts.has_one_lane:
        facts.in_memory = {symbol for symbol in usage.addressed if symbol.storage is Storage.LOCAL}
    solver = _Solver(facts, body, set(usage.reads) - usage.assigned)
    while solver.sweep():
        pass
    return facts


@dataclass(frozen=True, slots=True)
class _Parting:
    """A point around the current statement where other threads may be waiting."""

    shape: Shape  # Of the choice that sends them there.
    live: Live
    target: Target | None = None


class _Solver:
    def __init__(self, facts: Uniformity, body: Body, never_assigned: set[Symbol]) -> None:
        self._facts = facts
        self._never_assigned = never_assigned
        self._body = body
        self._liveness = find_liveness(body)
        self._synchronising = _with_barriers(body)
        self._partings: list[_Parting] = []
        self._has_changed = False

    def sweep(self) -> bool:
        """Makes one pass over the body. False once that changes nothing."""
        self._has_changed = False
        self._facts.for_block.clear()
        self._facts.unblended.clear()
        self._visit_body(self._body, bool(self._synchronising))
        return self._has_changed

    def _visit_body(self, body: Body, for_block: bool, *partings: _Parting) -> None:
        self._partings += partings
        for stmt in body:
            self._visit(stmt, for_block)
        del self._partings[len(self._partings) - len(partings) :]

    def _visit(self, stmt: Stmt, for_block: bool) -> None:
        facts = self._facts
        least = Shape.BLOCK if for_block else Shape.GANG
        match stmt:
            case Declare(symbol, value) if value is not None:
                self._raise(symbol, max(least, facts.of(value)))
            case Declare(symbol) if symbol in self._never_assigned or not is_scalar(symbol.type):
                self._raise(symbol, Shape.GANG)
            case Assign(_, value):
                self._visit_assignment(stmt, max(least, facts.of(value)))
            case Jump():
                self._raise_jumps(stmt.target, least)
            case If() | Loop() | Scope():
                self._visit_control(stmt, for_block and self._spans_phases(stmt))

    def _spans_phases(self, stmt: Stmt) -> bool:
        if stmt in self._synchronising:
            return True
        is_uniform_if = isinstance(stmt, If) and self._facts.of(stmt.condition) is Shape.BLOCK
        return is_uniform_if and bool(walk.escaping_targets(stmt))

    def _visit_control(self, stmt: If | Loop | Scope, for_block: bool) -> None:
        facts, liveness = self._facts, self._liveness
        if for_block:
            facts.for_block.add(stmt)
        if isinstance(stmt, If):
            shape = facts.of(stmt.condition)
            self._visit_body(stmt.then, for_block, _Parting(shape, liveness.at_else[stmt]))
            self._visit_body(stmt.otherwise, for_block, _Parting(shape, liveness.after[stmt]))
            return
        leaving = self._parting_at((stmt.label, False))
        if isinstance(stmt, Scope):
            self._visit_body(stmt.body, for_block, leaving)
            return
        self._record_jumps((stmt.label, False), facts.of(stmt.condition))
        self._visit_body(stmt.body, for_block, leaving, self._parting_at((stmt.label, True)))
        self._visit_body(stmt.step, for_block, leaving)

    def _parting_at(self, target: Target) -> _Parting:
        return _Parting(self._facts.of_jumps(target), self._liveness.at_target[target], target)

    def _visit_assignment(self, assignment: Assign, shape: Shape) -> None:
        facts, place = self._facts, assignment.place
        symbol = walk.root_symbol(place)
        if symbol is None or symbol.storage is not Storage.LOCAL:
            return
        if not isinstance(place, Var):
            shape = combined([shape, facts.of_address(place)])
        waiting = combined(parting.shape for parting in self._partings if symbol in parting.live)
        if waiting.is_varying:
            facts.blended.add(symbol)
        else:
            facts.unblended.add(assignment)
        self._raise(symbol, max(shape, waiting))

    def _raise(self, symbol: Symbol, shape: Shape) -> None:
        shapes = self._facts.shapes
        if symbol in self._facts.in_memory:
            shape = Shape.LANES
        joined = shapes[symbol].join(shape) if symbol in shapes else shape
        self._has_changed |= shapes.get(symbol) != joined
        shapes[symbol] = joined

    def _raise_jumps(self, target: Target, least: Shape) -> None:
        """A jump is taken together only if no thread has parted from it since its target."""
        shapes = [least]
        for parting in reversed(self._partings):
            if parting.target == target:
                break
            shapes.append(parting.shape)
        self._record_jumps(target, combined(shapes))

    def _record_jumps(self, target: Target, shape: Shape) -> None:
        if shape > self._facts.of_jumps(target):
            self._facts.jumps[target] = shape
            self._has_changed = True


def _with_barriers(body: Body) -> set[Stmt]:
    """The barriers, and the statements around them."""
    found: set[Stmt] = set()
    for stmt in reversed(list(walk.statements(body))):
        inner = (part for nested in walk.bodies(stmt) for part in nested)
        if isinstance(stmt, Barrier) or any(part in found for part in inner):
            found.add(stmt)
    return found
