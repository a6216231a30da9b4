"""Lowers control flow. What all lanes agree on stays a real branch, loop or jump.

if (i < n) a;   ->   Mask taken = active & (i < n); if (any(taken)) a under taken;

A jump that only some lanes take removes them from every mask up to its target. Nothing touches
memory under an empty mask, so scalar loads and stores need no guard.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from unwarp.analysis.accesses import Pattern, evaluated
from unwarp.analysis.lockstep import splits_a_warp_operation
from unwarp.analysis.uniformity import Shape, compares_wide_lanes
from unwarp.analysis.usage import changed_symbols
from unwarp.ir import build, walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import (
    ONE_INSTRUCTION,
    Assign,
    Binary,
    Body,
    Call,
    Comment,
    Const,
    Declare,
    Evaluate,
    Expr,
    If,
    Index,
    Jump,
    Label,
    Loop,
    Return,
    Role,
    Scope,
    Stmt,
    Storage,
    Symbol,
    Tally,
    Target,
    Unary,
    Var,
)
from unwarp.ir.types import INT, LONG, Library
from unwarp.passes.lanes import library
from unwarp.passes.lanes.fields import loads_together, stores_together
from unwarp.passes.lanes.library import AUTO, MASK, any_lane
from unwarp.passes.lanes.values import Values
from unwarp.passes.tidy_control import is_counted_loop
from unwarp.source.files import Span

_MOST_LIGHT_PARTS = 24
_SPLIT_WARP = (
    "error[warp-divergence]: lanes of one warp meet at warp operations in both arms of this "
    "branch, which lockstep cannot do; run the program with --fibers"
)


@dataclass(slots=True)
class _Region:
    """Code that runs under one mask. A real jump to `label` ends it."""

    mask: Var
    label: Label
    target: Target | None  # The jumps that it catches.
    losses: int = 0  # How many jumps so far take lanes out of the mask.


class Masks:
    def __init__(self, values: Values, carried: frozenset[Symbol] = frozenset()) -> None:
        self._values = values
        self._facts = values.facts
        self._carried = carried
        self._regions: list[_Region] = []

    def under(self, mask: Var, label: Label, body: Body) -> Body:
        """Lowers a body that the lanes of `mask` enter, and that `label` encloses."""
        with self._region(mask, label, (label, False)):
            return self.lower(body)

    def lower(self, body: Body) -> Body:
        values, lowered, position = self._values, list[Stmt](), 0
        loaded: dict[Expr, tuple[Expr, int]] = {}  # And up to which statement each holds.
        while position < len(body):
            span = body[position].span
            if stores := stores_together(body, position, values.accesses):
                lowered.append(Evaluate(values.store_fields(stores), span))
                position += len(stores)
                continue
            loaded = {place: read for place, read in loaded.items() if read[1] > position}
            for places, end in list(loads_together(body, position, values.accesses, loaded)):
                fields = Var(build.temporary("fields", AUTO))
                lowered.append(Declare(fields.symbol, values.load_fields(places), span))
                for number, place in enumerate(places):
                    own = Index(fields, Const(number, INT), library.lanes_of(place.type))
                    loaded[place] = own, end
            values.loaded = {place: value for place, (value, _) in loaded.items()}
            lowered += self.statement(body[position])
            values.loaded, position = {}, position + 1
        return tuple(lowered)

    def statement(self, stmt: Stmt) -> Iterator[Stmt]:
        values = self._values
        match stmt:
            case Declare(symbol, value) if value is not None and symbol in self._facts.in_memory:
                yield Declare(values.symbol(symbol), None, stmt.span)
                yield self._assign(Var(symbol), value, stmt.span)
            case Declare(symbol, value):
                yield Declare(values.symbol(symbol), value and values.lower(value), stmt.span)
            case Assign(place, value) if stmt in self._facts.unblended:
                yield values.assign(place, value, stmt.span, may_overwrite=True)
            case Assign(place, value):
                yield self._assign(place, value, stmt.span)
            case Evaluate() | Return() | Comment():
                yield walk.map_expressions(stmt, values.lower)
            case Tally(count, predicate):
                voters = library.call("count", self._where(predicate), result=INT)
                total = Var(values.symbol(count))
                yield Assign(total, build.binary("+", total, voters), stmt.span)
            case Jump():
                yield from self._jump(stmt)
            case If():
                yield from self._if(stmt)
            case Loop():
                yield from self._loop(stmt)
            case Scope():
                yield from self._scope(stmt)
            case _:
                raise AssertionError(f"{type(stmt).__name__} inside a phase")

    @contextmanager
    def _region(self, mask: Var, label: Label, target: Target | None) -> Iterator[None]:
        outer, self._values.mask = self._values.mask, mask
        self._regions.append(_Region(mask, label, target))
        yield
        self._regions.pop()
        self._values.mask = outer

    def _assign(self, place: Expr, value: Expr, span: Span) -> Stmt:
        # Lanes that have left the outermost region come back only for what is carried.
        may_overwrite = len(self._regions) == 1 and walk.root_symbol(place) not in self._carried
        return self._values.assign(place, value, span, may_overwrite=may_overwrite)

    def _where(self, condition: Expr) -> Expr:
        mask = self._regions[-1].mask
        return (
            mask
            if condition == build.TRUE
            else Binary("&", mask, self._values.lower(condition), MASK)
        )

    def _unless_emptied(self, losses: int, span: Span) -> Iterator[Stmt]:
        """Ends the region if the statement just lowered took away its last lanes."""
        region = self._regions[-1]
        if region.losses != losses:
            yield If(build.negate(any_lane(region.mask)), (Jump(region.label, span),), (), span)

    def _jump(self, jump: Jump) -> Iterator[Stmt]:
        targets = [region.target for region in self._regions]
        if jump.target not in targets:
            yield jump
            return
        *outer, current = self._regions[targets.index(jump.target) :]
        for region in outer:
            region.losses += 1
            yield _narrow(region.mask, Unary("!", current.mask, MASK), jump.span)
        yield Jump(current.label, jump.span)

    def _if(self, branch: If) -> Iterator[Stmt]:
        span = branch.span
        if not self._values.varies(branch.condition):
            condition = self._values.lower(branch.condition)
            yield If(condition, self.lower(branch.then), self.lower(branch.otherwise), span)
            return
        region = self._regions[-1]
        losses = region.losses
        match walk.without_comments(branch.then), branch.otherwise:
            case [Jump() as jump], () if jump.target == region.target:
                region.losses += 1
                yield _narrow(region.mask, self._values.lower(build.negate(branch.condition)), span)
                yield from (stmt for stmt in branch.then if stmt is not jump)
            case _:
                yield from self._varying_if(branch)
        yield from self._unless_emptied(losses, span)

    def _varying_if(self, branch: If) -> Iterator[Stmt]:
        span, mask = branch.span, self._regions[-1].mask
        certain = _certain_places(branch)
        is_light = [self._is_light(body, certain) for body in (branch.then, branch.otherwise)]
        match branch.then, branch.otherwise:
            case (Assign(place, first),), (Assign(other, second),) if all(is_light):
                if place == other and self._facts.of(place) is Shape.LANES:
                    # Then the second value need not wait for the first.
                    yield self._assign(place, build.select(branch.condition, first, second), span)
                    return
        # A mask that never changes may keep the type that its comparison has, which blends faster.
        type_ = AUTO if any(is_light) and not walk.escaping_targets(branch) else MASK
        taken, others = (Var(build.temporary(name, type_)) for name in ("taken", "others"))
        yield Declare(taken.symbol, self._where(branch.condition), span)
        if branch.otherwise:
            yield Declare(others.symbol, Binary("&", mask, Unary("!", taken, MASK), MASK), span)
            if splits_a_warp_operation(branch):
                both = build.binary("&&", any_lane(taken), any_lane(others))
                yield If(both, self.lower((build.fault(_SPLIT_WARP, span),)), (), span)
        arms = zip((taken, others), (branch.then, branch.otherwise), is_light, strict=True)
        for lanes, body, runs_anyway in arms:
            if body:
                label = Label("branch")
                with self._region(lanes, label, None):
                    scope = Scope(label, self.lower(body), span)
                yield scope if runs_anyway else If(any_lane(lanes), (scope,), (), span)

    def _is_light(self, body: Body, certain: set[Expr]) -> bool:
        """Whether it only computes a little in registers, which costs less than a wrong guess at a
        branch, and does no harm under an empty mask."""
        code = walk.without_comments(body)
        if not code or not all(isinstance(stmt, Assign | Declare) for stmt in code):
            return False
        parts = list(walk.all_expressions(code))
        return len(parts) <= _MOST_LIGHT_PARTS and not any(
            self._is_heavy(part, certain) for part in parts
        )

    def _is_heavy(self, expr: Expr, certain: set[Expr]) -> bool:
        match expr:
            case Var(symbol):
                is_own = symbol.storage in (Storage.LOCAL, Storage.ARGUMENT)
                return not is_own or symbol in self._facts.in_memory
            case Index():
                pattern = self._values.accesses.pattern(expr)
                return expr not in certain or pattern is not Pattern.REGISTER
            case Call(callee):
                return expr.role is not Role.PURE or callee.name not in ONE_INSTRUCTION
            case Binary("/" | "%", _, divisor):
                return not constant_value(divisor)
        return False

    def _scope(self, scope: Scope) -> Iterator[Stmt]:
        target = scope.label, False
        if self._facts.of_jumps(target).is_varying:
            yield from self._catching(target, scope.body, "in_" + scope.label.name, scope.span)
            return
        match self.lower(scope.body):
            case (
                counter,
                Declare(Symbol(type=Library("Mask" | "LoopMask"))) as mask,
                Loop() as loop,
                *rest,
            ) if is_counted_loop(scope.body) and not walk.jumps_to(
                scope.body, target
            ):  # Keeps the counter next to its loop, to be printed as one `for`.
                yield from (mask, replace(scope, body=(counter, loop)), *rest)
            case body:
                yield replace(scope, body=body)

    def _catching(self, target: Target, body: Body, name: str, span: Span) -> Iterator[Stmt]:
        """A body that some lanes may jump to the end of."""
        outer = self._regions[-1]
        losses = outer.losses
        mask, label = Var(build.temporary(name, MASK)), replace(target[0])
        with self._region(mask, label, target):
            lowered = self.lower(body)
        yield Scope(label, (Declare(mask.symbol, outer.mask, span), *lowered), span)
        yield from self._unless_emptied(losses, span)

    def _loop(self, loop: Loop) -> Iterator[Stmt]:
        if not self._facts.of_jumps((loop.label, False)).is_varying:
            yield self._iterations(loop)
            return
        outer = self._regions[-1]
        losses = outer.losses
        looping = Var(build.temporary("looping", self._loop_mask_type(loop)))
        yield Declare(looping.symbol, outer.mask, loop.span)
        with self._region(looping, loop.label, (loop.label, False)):
            lowered = self._iterations(loop)
        yield lowered
        yield from self._unless_emptied(losses, loop.span)

    def _loop_mask_type(self, loop: Loop) -> Library:
        """A mask that only vectors' comparisons narrow may stay in their form."""
        again = loop.label, True
        has_exits = any(walk.escaping_targets(s) - {again} for s in (*loop.body, *loop.step))
        operands = walk.symbols_in([loop.condition])
        if has_exits or all(self._facts.of(Var(s)) is not Shape.LANES for s in operands):
            return MASK
        return Library(
            "LoopMask", LONG if compares_wide_lanes(loop.condition, self._facts) else INT
        )

    def _iterations(self, loop: Loop) -> Loop:
        condition = self._values.lower(loop.condition)
        if library.is_varying(condition):
            mask = self._regions[-1].mask
            condition = library.call("narrow", mask, condition, result=build.TRUE.type)
        again = loop.label, True
        if self._facts.of_jumps(again).is_varying:
            body = tuple(self._catching(again, loop.body, "in_iteration", loop.span))
        else:
            body = self.lower(loop.body)
        return Loop(loop.label, condition, body, self.lower(loop.step), loop.span)


def _certain_places(branch: If) -> set[Expr]:
    """An element that the condition reads exists, whether or not an arm runs."""
    places = [expr for expr in evaluated(branch) if isinstance(expr, Index)]
    changed = changed_symbols([branch]) if places else set()
    return {p for p in places if changed.isdisjoint(walk.symbols_in(walk.address_operands(p)))}


def _narrow(mask: Var, condition: Expr, span: Span) -> Stmt:
    return Assign(mask, Binary("&", mask, condition, MASK), span)
