"""A rough model of what a kernel costs in SIMD lanes, and one thread at a time."""

from unwarp.analysis.accesses import Accesses, Pattern, evaluated
from unwarp.ir import walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import (
    Binary,
    Body,
    Call,
    Expr,
    Function,
    If,
    Index,
    Loop,
    Member,
    Select,
    Stmt,
    Unary,
    Var,
)
from unwarp.ir.types import DOUBLE, is_integer

# Cycles for each thread: as one of the lanes, and by itself.
_ACCESS_CYCLES = {
    Pattern.REGISTER: (0.0, 0.0),
    Pattern.UNIFORM: (0.03, 0.4),
    Pattern.CONTIGUOUS: (0.1, 0.4),
    Pattern.STEPPED: (0.5, 0.4),
    Pattern.COMPUTED: (0.6, 0.4),
    Pattern.INDIRECT: (1.2, 0.5),
    Pattern.OWN_ELEMENT: (2.5, 0.5),
}
_OPERATION_CYCLES = (0.06, 0.3)
_DIVISION_CYCLES = (0.7, 4.0)
_FUNCTION_CYCLES = (1.0, 10.0)
_EFFECT_CYCLES = (8.0, 6.0)
_DATA_BRANCH_CYCLES = (0.3, 3.0)
_STREAMING_CYCLES = 5.5
_ITERATIONS = 8
_MANY_ITERATIONS = 128
_IDLE_FACTOR = 3  # Where data decides how often each lane loops, most wait for the last.


def is_short(loop: Loop) -> bool:
    return (bound := _constant_bound(loop)) is not None and bound <= _ITERATIONS


def is_long(loop: Loop) -> bool:
    return (bound := _constant_bound(loop)) is None or bound > _MANY_ITERATIONS


def favours_single_threads(body: Body, accesses: Accesses) -> bool:
    costs = _Costs(accesses)
    costs.add_body(body, 1, 1)
    return costs.single < 0.8 * costs.lanes


def waits_on_memory(loop: Loop, accesses: Accesses) -> bool:
    """Whether a turn computes so little that the memory it streams through sets its pace."""
    costs = _Costs(accesses)
    costs.add_body(loop.body, 1, 1)
    return costs.lanes < _STREAMING_CYCLES


class _Costs:
    def __init__(self, accesses: Accesses) -> None:
        self._accesses = accesses
        self.lanes = self.single = 0.0

    def add_body(self, body: Body, times: float, idleness: float) -> None:
        for stmt in body:
            inner_times, inner_idleness = times, idleness
            if isinstance(stmt, Loop):
                inner_times *= min(_constant_bound(stmt) or _ITERATIONS, _ITERATIONS)
                inner_idleness *= _IDLE_FACTOR if self._ends_by_data(stmt) else 1
            cycles = [self._cycles(expr) for expr in evaluated(stmt)]
            if isinstance(stmt, If) and self._accesses.depends_on_data(stmt.condition):
                cycles.append(_DATA_BRANCH_CYCLES)
            self.lanes += inner_times * inner_idleness * sum(lanes for lanes, _ in cycles)
            self.single += inner_times * sum(single for _, single in cycles)
            for inner in walk.bodies(stmt):
                self.add_body(inner, inner_times, inner_idleness)

    def _ends_by_data(self, loop: Loop) -> bool:
        def leaves(stmt: Stmt) -> bool:
            return any(target != (loop.label, True) for target in walk.escaping_targets(stmt))

        exits = (s.condition for s in loop.body if isinstance(s, If) and leaves(s))
        return any(map(self._accesses.depends_on_data, [loop.condition, *exits]))

    def _cycles(self, expr: Expr) -> tuple[float, float]:
        match expr:
            case Var() | Index() | Member():
                return _ACCESS_CYCLES[self._accesses.pattern(expr)]
            case Call(has_effects=True):
                return _EFFECT_CYCLES
            case Call(callee) if isinstance(callee, Function) or not is_integer(expr.type):
                return _FUNCTION_CYCLES
            case Binary("/" | "%"):
                return _DIVISION_CYCLES
            case Binary() | Unary() | Select() | Call():
                lanes, single = _OPERATION_CYCLES
                return lanes * (2 if expr.type == DOUBLE else 1), single
        return 0, 0


def _constant_bound(loop: Loop) -> int | None:
    """What the loop's counter is compared with: most often about the number of its turns."""
    if isinstance(loop.condition, Binary) and loop.condition.operator in ("<", "<="):
        bound = constant_value(loop.condition.right)
        return None if bound is None else abs(bound) + 1
    return None
