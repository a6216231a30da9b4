"""Reads a place once where a thread would read it again unchanged. The C++ compiler cannot, since
a gang's loads are calls.

if (a[i] > best) best = a[i];   ->   a_element = a[i]; if (a_element > best) best = a_element;
"""

from collections.abc import Iterator

from unwarp.analysis.accesses import Accesses, Pattern, evaluated
from unwarp.analysis.usage import written_symbol
from unwarp.ir import build, walk
from unwarp.ir.nodes import (
    AddressOf,
    Assign,
    Body,
    Comment,
    Declare,
    Expr,
    If,
    Index,
    Member,
    Stmt,
    Var,
)
from unwarp.ir.types import is_scalar

_MOST_STATEMENTS = 12
_COSTLY = (Pattern.CONTIGUOUS, Pattern.STEPPED, Pattern.COMPUTED, Pattern.INDIRECT)


def reuse_loads(body: Body, accesses: Accesses) -> Body:
    pending, done = list(reversed(body)), list[Stmt]()
    while pending:
        stmt = pending[-1]
        window = pending[: -_MOST_STATEMENTS - 1 : -1]
        for place in dict.fromkeys(_loads(stmt, accesses) if _is_plain(stmt) else ()):
            reach = _Reach(place, accesses)
            reach.follow(window)
            if reach.count > 1:
                element = Var(build.temporary(_name_for(place), place.type))
                done.append(declaration := Declare(element.symbol, place, stmt.span))
                accesses.declare(declaration)
                pending[-len(window) :] = reversed(reach.substituted(tuple(window), element))
                break
        else:
            done.append(walk.map_bodies(pending.pop(), lambda b: reuse_loads(b, accesses)))
    return tuple(done)


def _name_for(place: Expr) -> str:
    array = next(walk.symbols_in([place]), None)
    part = place.field.name if isinstance(place, Member) else "element"
    return f"{array.name}_{part}" if array else part


def _is_plain(stmt: Stmt) -> bool:
    """Whether it evaluates its own expressions once, and has no effect but an assignment's."""
    return isinstance(stmt, Assign | Declare | If | Comment) and not walk.has_effects(stmt)


def _loads(stmt: Stmt, accesses: Accesses) -> Iterator[Expr]:
    target = stmt.place if isinstance(stmt, Assign) else None
    seen_target = False
    for expr in evaluated(stmt):
        if expr is target and not seen_target:
            seen_target = True  # `a[i] += 1` has the one object on both sides.
        elif isinstance(expr, Index | Member) and is_scalar(expr.type):
            # An index that holds a load will change, once that load is reused.
            is_innermost = not any(map(accesses.reads_memory, walk.address_operands(expr)))
            if is_innermost and accesses.pattern(expr) in _COSTLY:
                yield expr


class _Reach:
    """The statements in which a place still holds what it held at the first."""

    def __init__(self, place: Expr, accesses: Accesses) -> None:
        self._place, self._accesses = place, accesses
        self._locators = set(walk.symbols_in([place]))
        self._statements: set[Stmt] = set()
        self.count = 0

    def follow(self, body: list[Stmt] | Body) -> bool:
        """False if the place may have changed by the end."""
        for stmt in body:
            if not _is_plain(stmt):
                return False
            self._statements.add(stmt)
            self.count += sum(load == self._place for load in _loads(stmt, self._accesses))
            if isinstance(stmt, Assign):
                if self._accesses.is_memory(stmt.place) or written_symbol(stmt) in self._locators:
                    return False
            # In lockstep, the second arm follows what the first has stored.
            elif not all(map(self.follow, walk.bodies(stmt))):
                return False
        return True

    def substituted(self, body: Body, element: Var) -> Body:
        def in_value(expr: Expr) -> Expr:
            if expr == self._place:
                return element
            if isinstance(expr, AddressOf):
                return build.address_of(walk.map_address(expr.place, in_value))
            return walk.map_operands(expr, in_value)

        def in_statement(stmt: Stmt) -> list[Stmt]:
            if stmt not in self._statements:
                return [stmt]
            if isinstance(stmt, Assign):
                return [
                    Assign(walk.map_address(stmt.place, in_value), in_value(stmt.value), stmt.span)
                ]
            return [walk.map_expressions(stmt, in_value)]

        return walk.rewrite(body, in_statement)
