"""Unrolls the short loops that walk a neighbourhood, so that their reads can share a tile.

for (d = -1; d <= 1; ++d) sum += a[i + d];   ->   sum += a[i - 1]; sum += a[i]; sum += a[i + 1];
"""

from unwarp.ir import walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import Body, Const, Function, Index, Loop, Stmt
from unwarp.ir.types import VOID, Pointer
from unwarp.passes.inline import expand
from unwarp.passes.scratchpad.counters import Counted, as_counted
from unwarp.passes.tidy_control import tidy_control

_MOST_TURNS, _MOST_STATEMENTS = 9, 120


def unroll_short_loops(body: Body) -> Body:
    def change(statements: Body) -> Body:
        inner = (walk.map_bodies(stmt, change) for stmt in statements)
        return tuple(new for stmt in inner for new in _unrolled(stmt))

    unrolled = change(body)
    return body if unrolled == body else tidy_control(unrolled)


def _unrolled(stmt: Stmt) -> Body:
    counted = as_counted(stmt)
    values = counted and _values(counted)
    if counted is None or not values:
        return (stmt,)
    inside = list(walk.statements(counted.loop.body))
    uses_memory = any(
        isinstance(part, Index) and isinstance(part.base.type, Pointer)
        for part in walk.all_expressions(counted.loop.body)
    )
    is_small = len(inside) * len(values) <= _MOST_STATEMENTS
    if (
        not uses_memory
        or not is_small
        or walk.has_barrier(inside)
        or any(isinstance(s, Loop) for s in inside)
    ):
        return (stmt,)
    return tuple(_turn(counted, value) for value in values)


def _values(counted: Counted) -> list[Const]:
    """Empty if they are not known, or are too many."""
    values: list[Const] = []
    value = constant_value(counted.start)
    while value is not None and len(values) <= _MOST_TURNS:
        known = {counted.counter: Const(value, counted.counter.type)}
        holds = constant_value(walk.substitute(counted.loop.condition, known))
        if not holds:
            return values if holds is not None else []
        values.append(known[counted.counter])
        value = constant_value(walk.substitute(counted.next_value, known))
    return []


def _turn(counted: Counted, value: Const) -> Stmt:
    """A call gives it variables and labels of its own."""
    span = counted.scope.span
    body = walk.rewrite(
        counted.loop.body, lambda s: [walk.substitute_in(s, {counted.counter: value})]
    )
    turn = Function("turn", (), VOID, span, is_pure=False, is_library=False, body=body)
    return expand(turn, (), None, span)[-1]
