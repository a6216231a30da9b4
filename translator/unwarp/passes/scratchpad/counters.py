"""Gives each counted loop a counter of its own, so that later passes meet one form.

int k; ...; for (k = 0; k < n; k++) a;   ->   for (int k = 0; k < n; k++) a;
while (i < n) { a; i += step; }          ->   for (int i2 = i; i2 < n; i2 += step) a;
"""

from dataclasses import dataclass, replace
from functools import partial

from unwarp.analysis.liveness import find_liveness
from unwarp.analysis.usage import changed_symbols, find_usage
from unwarp.ir import walk
from unwarp.ir.nodes import (
    Assign,
    Body,
    Declare,
    Expr,
    Label,
    Loop,
    Scope,
    Stmt,
    Storage,
    Symbol,
    Var,
)
from unwarp.ir.types import is_integer
from unwarp.passes.dead_code import remove_dead_code


@dataclass(frozen=True, slots=True)
class Counted:
    """A loop whose counter only its step changes, and that only its condition ends."""

    scope: Scope
    counter: Symbol
    start: Expr
    loop: Loop
    next_value: Expr

    def rebuilt(self, loop: Loop) -> Scope:
        return replace(self.scope, body=(self.scope.body[0], loop))


def as_counted(stmt: Stmt) -> Counted | None:
    match stmt:
        case Scope(_, (Declare(counter, start), Loop(step=(Assign(Var(stepped), value),)) as loop)):
            has_jumps = any(walk.escaping_targets(inner) for inner in loop.body)
            if (
                start is None
                or stepped is not counter
                or has_jumps
                or walk.has_effects(stmt.body[0])
            ):
                return None
            if find_usage(loop.body).is_fixed(counter) and is_integer(counter.type):
                return Counted(stmt, counter, start, loop, value)
    return None


def give_loops_counters(body: Body) -> Body:
    live_after, addressed = find_liveness(body).at_target, find_usage(body).addressed

    def inside(stmt: Stmt) -> Stmt:
        return walk.map_bodies(stmt, partial(change, is_scope=isinstance(stmt, Scope)))

    def change(statements: Body, *, is_scope: bool = False) -> Body:
        result: list[Stmt] = []
        for stmt in statements:
            loop = _with_step(stmt) if isinstance(stmt, Loop) else None
            counter = _stepped(loop) if loop else None
            is_counted = len(statements) == 2 and walk.declared_symbol(statements[0]) is counter
            if loop is None or counter is None or counter in addressed:
                result.append(inside(stmt))
            elif is_counted and not is_scope:
                result = [Scope(Label("loop"), (*result, inside(loop)), loop.span)]
            elif is_counted or counter in live_after[loop.label, False]:
                result.append(inside(loop))
            else:
                result.append(_with_own_counter(inside(loop), counter, result))
        return tuple(result)

    return remove_dead_code(change(body))


def _with_step(loop: Loop) -> Loop:
    code = walk.without_comments(loop.body)
    if loop.step or not code or walk.jumps_to(loop.body, (loop.label, True)):
        return loop
    rest = tuple(stmt for stmt in loop.body if stmt is not code[-1])
    moved = replace(loop, body=rest, step=(code[-1],))
    counter = _stepped(moved)
    is_free = not changed_symbols(rest).intersection(walk.mentioned_symbols(moved.step))
    return moved if is_free and counter in set(walk.symbols_in([loop.condition])) else loop


def _stepped(loop: Loop) -> Symbol | None:
    match loop.step:
        case (Assign(Var(symbol)),) if symbol.storage is Storage.LOCAL and is_integer(symbol.type):
            return symbol
    return None


def _with_own_counter(loop: Stmt, counter: Symbol, before: list[Stmt]) -> Stmt:
    start: Expr = Var(counter)
    if before and isinstance(last := before[-1], Assign) and last.place == start:
        start = last.value
        before.pop()
    own = replace(counter)
    renamed = walk.rewrite((loop,), lambda stmt: [walk.substitute_in(stmt, {counter: Var(own)})])
    return Scope(Label("loop"), (Declare(own, start, loop.span), *renamed), loop.span)
