"""Has a team's threads take each turn of a loop together, where they then use a row of memory.

if (i < n) for (k = 0; k < m; ++k) v += b[k * n + i];
    ->   for (k = 0; k < m; ++k) { if (i < n) v += b[k * n + i]; barrier; }

A loop in which each thread counts for itself, as in a grid-stride loop, follows the first thread.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from unwarp.analysis.affine import Affine, fixed_definitions
from unwarp.analysis.buffers import Buffers
from unwarp.ir import build, walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import (
    THREAD_EXIT,
    Assign,
    Barrier,
    Binary,
    Body,
    Builtin,
    Cast,
    Declare,
    Expr,
    If,
    Jump,
    Label,
    Loop,
    Purpose,
    Scope,
    Stmt,
    Symbol,
    Var,
)
from unwarp.ir.types import INT, Number, size_of
from unwarp.passes.scratchpad.conditions import conjuncts, is_steady
from unwarp.passes.scratchpad.counters import Counted, as_counted
from unwarp.passes.scratchpad.tiles import tile_step

Guard = tuple[Expr, ...]  # A thread takes part if they all hold.


@dataclass(frozen=True, slots=True)
class Shared:
    body: Body
    counters: frozenset[Symbol]


def share_loops(body: Body, buffers: Buffers, *, has_rows: bool) -> Shared:
    """With `has_rows`, a team's threads differ in y and z too."""
    sharing = _Sharing(body, buffers, has_rows=has_rows)
    shared = sharing.body(body, (), ends_thread=not walk.has_barrier(body))
    return Shared(shared or body, frozenset(sharing.counters if shared else ()))


class _Sharing:
    def __init__(self, body: Body, buffers: Buffers, *, has_rows: bool) -> None:
        self.counters: set[Symbol] = set()
        self._buffers = buffers
        self._definitions = fixed_definitions(body)
        self._affine = Affine(self._definitions, self.counters.__contains__)
        self._varying_axes = "xyz" if has_rows else "x"

    def body(self, body: Body, guard: Guard, *, ends_thread: bool = False) -> Body | None:
        """None if it has no loop to share. With `ends_thread`, nothing follows it."""
        pieces: list[tuple[Guard | None, Body]] = []  # No guard marks one that is for the team.
        for position, stmt in enumerate(body):
            is_last = not walk.without_comments(body[position + 1 :])
            if (stays := self._stays_after(stmt)) is not None and ends_thread:
                guard += stays
            elif shared := self._statement(stmt, guard, ends_thread=ends_thread and is_last):
                pieces.append((None, shared))
            elif walk.escaping_targets(stmt) and (
                stays is None or not all(map(self._is_teams, stays))
            ):
                pieces.append((guard, body[position:]))
                break
            elif pieces and pieces[-1][0] == guard:
                pieces[-1] = guard, (*pieces[-1][1], stmt)
            else:
                pieces.append((guard, (stmt,)))
        if all(own is not None for own, _ in pieces):
            return None
        result: list[Stmt] = []
        for position, (own, piece) in enumerate(pieces):
            later = [stmt for _, rest in pieces[position + 1 :] for stmt in rest]
            result += self._guarded(piece, own, later, guard) if own else piece
        return tuple(result)

    def _stays_after(self, stmt: Stmt) -> Guard | None:
        """For `if (c) return;`, what holds for the threads that go on."""
        if (
            not isinstance(stmt, If)
            or stmt.otherwise
            or not is_steady(stmt.condition, self._affine)
        ):
            return None
        match walk.without_comments(stmt.then):
            case [Jump(label)] if label is THREAD_EXIT:
                return tuple(conjuncts(stmt.condition, self._affine, holds=False))
        return None

    def _is_teams(self, expr: Expr) -> bool:
        return self._affine.is_uniform(expr) and not any(
            isinstance(part, Builtin)
            and part.variable == "threadIdx"
            and part.axis in self._varying_axes
            for part in self._affine.expanded(expr)
        )

    def _statement(self, stmt: Stmt, guard: Guard, *, ends_thread: bool) -> Body | None:
        if counted := as_counted(stmt):
            shared = None if walk.has_barrier([stmt]) else self._loop(counted, guard)
            return shared and self._for_team(shared, guard, stmt)
        if isinstance(stmt, Scope):
            is_whole = stmt.label is THREAD_EXIT
            if is_whole or not walk.jumps_to(stmt.body, (stmt.label, False)):
                inner = self.body(stmt.body, guard, ends_thread=ends_thread)
                return inner and (replace(stmt, body=inner),)
        if isinstance(stmt, If) and not stmt.otherwise and is_steady(stmt.condition, self._affine):
            if walk.has_barrier([stmt]) or (walk.escaping_targets(stmt) and not ends_thread):
                return None
            guard += tuple(conjuncts(stmt.condition, self._affine))
            inner = self.body(stmt.then, guard, ends_thread=ends_thread)
            return inner and (Scope(Label("branch"), inner, stmt.span),)
        return None

    def _for_team(self, body: Body, guard: Guard, stmt: Stmt) -> Body:
        condition = build.join("&&", filter(self._is_teams, guard), build.TRUE)
        return body if condition == build.TRUE else (If(condition, body, (), stmt.span),)

    def _guarded(self, piece: Body, guard: Guard, later: list[Stmt], last: Guard) -> Iterator[Stmt]:
        """Takes out the declarations that others need."""
        needed = {*walk.mentioned_symbols(later), *walk.symbols_in(last)}
        inside: list[Stmt] = []
        for stmt in piece:
            if not isinstance(stmt, Declare):
                inside.append(stmt)
            elif is_steady(Var(stmt.symbol), self._affine):
                yield stmt
            elif stmt.symbol in needed:
                yield replace(stmt, value=None)
                inside += walk.as_assignment(stmt)
            else:
                inside.append(stmt)
        if walk.without_comments(inside):
            yield If(build.join("&&", guard, build.TRUE), tuple(inside), (), inside[0].span)
        else:
            yield from inside

    def _loop(self, counted: Counted, guard: Guard) -> Body | None:
        counter, loop = counted.counter, counted.loop
        self.counters.add(counter)
        is_teams = self._is_teams(loop.condition) and self._is_teams(counted.next_value)
        is_shared = self._is_teams(counted.start)
        may_share = is_teams and (
            not guard or self._must_end(counted) if is_shared else self._follows_first(counted)
        )
        self.counters.remove(counter)
        self._affine.forget()
        if not may_share:
            return None
        known = set(self.counters)
        shared = (
            self._shared_counter(counted, guard)
            if is_shared
            else self._own_counters(counted, guard)
        )
        if shared is None:
            self.counters.intersection_update(known)
            self._affine.forget()
        return shared

    def _must_end(self, counted: Counted) -> bool:
        """It may now run for a team in which no thread would have begun it."""
        match counted.loop.condition, counted.next_value:
            case Binary(test, Var(counter), _), Binary(sign, Var(same), amount) if counter is same:
                direction = {"+": ("<", "<="), "-": (">", ">=")}.get(sign, ())
                return test in direction and (constant_value(amount) or 0) > 0
        return False

    def _follows_first(self, counted: Counted) -> bool:
        """Whether the team's first thread starts lowest, and so is the last to finish."""
        affine, counter, condition = self._affine, Var(counted.counter), counted.loop.condition
        start, step = affine.of(counted.start), affine.of(counted.next_value)
        if (
            start is None
            or step is None
            or not 0 < start.step <= 64
            or step.factor_of(counter) != 1
        ):
            return False
        if not isinstance(condition, Binary) or condition.operator not in ("<", "<="):
            return False
        tested = condition.left.operand if isinstance(condition.left, Cast) else condition.left
        others = [condition.right, *(atom for atom, _ in step.terms if atom != counter)]
        axes = {
            p.axis
            for p in affine.expanded(counted.start)
            if isinstance(p, Builtin) and p.variable == "threadIdx"
        }
        assert isinstance(counter.type, Number)
        is_signed = (
            counter.type.is_signed
            and isinstance(condition.left.type, Number)
            and condition.left.type.is_signed
        )
        return (
            tested == counter
            and size_of(condition.left.type) >= counter.type.size >= INT.size
            and not any(counter in affine.expanded(other) for other in others)
            and axes & set(self._varying_axes) == {"x"}
            and ((is_signed and start.is_exact) or affine.is_thread_index(counted.start))
        )

    def _shared_counter(self, counted: Counted, guard: Guard) -> Body | None:
        self.counters.add(counted.counter)
        body = self._turn(counted.loop.body, counted.counter, guard)
        return body and (counted.rebuilt(replace(counted.loop, body=body)),)

    def _own_counters(self, counted: Counted, guard: Guard) -> Body | None:
        counter, loop, span = counted.counter, counted.loop, counted.scope.span
        start, lead = (
            Var(build.temporary(f"{name}_{counter.name}", counter.type))
            for name in ("start", "first")
        )
        own = build.binary("+", counted.start, build.binary("-", lead, start))
        self._definitions |= {start.symbol: self._at_first_thread(counted.start), counter: own}
        self.counters.add(lead.symbol)
        guard += tuple(conjuncts(loop.condition, self._affine))
        body = self._turn(loop.body, lead.symbol, guard)
        if body is None:
            del self._definitions[counter]
            return None
        as_lead = {counter: lead}
        step = Assign(lead, walk.substitute(counted.next_value, as_lead), span)
        body = (Declare(counter, own, span), *body)
        shared = Loop(loop.label, walk.substitute(loop.condition, as_lead), body, (step,), span)
        return (
            Declare(start.symbol, self._definitions[start.symbol], span),
            replace(counted.scope, body=(Declare(lead.symbol, start, span), shared)),
        )

    def _at_first_thread(self, expr: Expr) -> Expr:
        if isinstance(expr, Builtin) and expr.variable == "threadIdx":
            return replace(expr, variable="team")
        if isinstance(expr, Var) and not self._is_teams(expr):
            return self._at_first_thread(self._definitions[expr.symbol])
        return walk.map_operands(expr, self._at_first_thread)

    def _turn(self, body: Body, counter: Symbol, guard: Guard) -> Body | None:
        guard = tuple(part for part in guard if not self._is_teams(part))
        shared = self.body(body, guard)
        if shared is None and not self._gains(body, counter):
            return None
        turn = shared or (tuple(self._guarded(body, guard, [], ())) if guard else body)
        return *turn, Barrier(body[-1].span, purpose=Purpose.ORDER)

    def _gains(self, body: Body, counter: Symbol) -> bool:
        """A row of memory is then one copy, but a thread's own row no longer stays in a cache."""
        affine, balance = self._affine, []
        for stmt in walk.statements(body):
            for access in self._buffers.accesses_of(stmt):
                address = build.address_of(access.place)
                if access.call is None and Var(counter) in affine.expanded(address):
                    form = affine.of(address)
                    if tile_step(form, access.place.type):
                        balance.append(1)
                    elif is_steady(address, affine) and (form is None or form.step):
                        balance.append(-1)
        return bool(balance) and sum(balance) >= 0
