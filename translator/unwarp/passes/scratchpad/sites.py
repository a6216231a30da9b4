"""Surveys a phase's accesses to global memory: where they lie along a row, and who makes them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from unwarp.analysis.affine import Linear
from unwarp.analysis.buffers import Access, Buffers, Kind
from unwarp.analysis.pointers import Roots, is_global, only_buffer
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
    Jump,
    Loop,
    Member,
    Phase,
    Scope,
    Stmt,
    Symbol,
    Var,
)
from unwarp.ir.types import Number
from unwarp.passes.scratchpad.conditions import conjuncts
from unwarp.passes.scratchpad.rows import Guard, Row, common_guard
from unwarp.source.files import Span


@dataclass(frozen=True, slots=True)
class Path:
    """Only the guard's threads get here. If it is certain, all of them do."""

    guard: Guard
    is_certain: bool = True

    @property
    def doubtful(self) -> "Path":
        return replace(self, is_certain=False)


@dataclass(slots=True, eq=False)
class Site:
    place: Expr
    roots: Roots
    kind: Kind
    writes: bool
    address: Linear | None  # Only a number that is certainly in global memory has one.
    path: Path
    start: int  # A thread gets here after all the sites that end before this,
    end: int  # and before all that start after this. They differ in a loop.
    span: Span
    stand_in: Symbol | None = None  # What the surveyed body has in place of one with an address.


@dataclass(slots=True)
class Survey:
    phase: Phase
    row: Row
    active: Guard  # The other threads would change nothing.
    body: Body = ()
    sites: list[Site] = field(default_factory=list)
    # The guard in each arm, where it is exactly the threads that take the arm.
    arms: dict[If, tuple[Guard | None, Guard | None]] = field(default_factory=dict)


def survey_phase(phase: Phase, buffers: Buffers, addressed: set[Symbol]) -> Survey:
    return _Surveyor(phase, buffers, addressed).finish()


class _Surveyor:
    def __init__(self, phase: Phase, buffers: Buffers, addressed: set[Symbol]) -> None:
        self._buffers = buffers
        self._row = row = Row(phase, buffers.pointers, addressed)
        self._survey = Survey(phase, row, row.everyone)
        self._position, self._span = 0, phase.span
        self._working: list[Guard] = []

    def finish(self) -> Survey:
        survey = self._survey
        survey.body, _ = self._body(survey.phase.body, Path(self._row.everyone))
        survey.active = common_guard(self._working, self._row.everyone)
        return survey

    def _body(self, body: Body, path: Path) -> tuple[Body, Path]:
        """Also gives the path on which it ends."""
        result = []
        for stmt in body:
            new, path = self._statement(stmt, path)
            result.append(new)
        return tuple(result), path

    def _statement(self, stmt: Stmt, path: Path) -> tuple[Stmt, Path]:
        after = path.doubtful if walk.escaping_targets(stmt) else path
        if isinstance(stmt, Loop):
            return self._loop(stmt, path), after
        if isinstance(stmt, Scope):
            return replace(stmt, body=self._body(stmt.body, path)[0]), after
        new = self._own_sites(stmt, path)
        if isinstance(new, If):
            return self._branch(new, path)
        if not isinstance(new, Declare | Comment | Jump) or walk.has_effects(new):
            self._working.append(path.guard)
        if isinstance(new, Declare) and new.value and new.symbol in self._row.definitions:
            self._row.definitions[new.symbol] = new.value
        return new, after

    def _loop(self, loop: Loop, path: Path) -> Stmt:
        first, start, inside = len(self._survey.sites), self._position, path.doubtful
        new = walk.map_bodies(self._own_sites(loop, inside), lambda b: self._body(b, inside)[0])
        self._working.append(path.guard)
        for site in self._survey.sites[first:]:
            site.start, site.end = start + 1, self._position
        return new

    def _branch(self, branch: If, path: Path) -> tuple[Stmt, Path]:
        (taken, then_guard), (skipped, else_guard) = (
            self._narrowed(path, branch.condition, holds=holds) for holds in (True, False)
        )
        then, after_then = self._body(branch.then, taken)
        otherwise, after_else = self._body(branch.otherwise, skipped)
        new = replace(branch, then=then, otherwise=otherwise)
        self._survey.arms[new] = then_guard, else_guard
        if not walk.falls_through(then):
            return new, after_else
        if not walk.falls_through(otherwise):
            return new, after_then
        return new, path.doubtful if walk.escaping_targets(new) else path

    def _narrowed(self, path: Path, condition: Expr, *, holds: bool) -> tuple[Path, Guard | None]:
        guard, is_exact = path.guard, True
        for part in conjuncts(condition, self._row.affine, holds=holds):
            narrower = self._row.narrowed(guard, part)
            guard, is_exact = narrower or guard, is_exact and narrower is not None
        return Path(guard, path.is_certain and is_exact), guard if is_exact else None

    def _own_sites(self, stmt: Stmt, path: Path) -> Stmt:
        """The statement with stand-ins. Its calls and its store come after its loads."""
        self._position, self._span = self._position + 1, stmt.span
        accesses = list(self._buffers.accesses_of(stmt))
        if not accesses:
            return stmt

        def read(expr: Expr) -> Expr:
            if isinstance(expr, AddressOf):
                return replace(expr, place=walk.map_address(expr.place, read))
            if isinstance(expr, Index | Member):
                return self._visit(expr, walk.map_address(expr, read), Kind.LOAD, path)
            return walk.map_operands(expr, read)

        if isinstance(stmt, Assign):
            value, place = read(stmt.value), walk.map_address(stmt.place, read)
        else:
            stmt = walk.map_expressions(stmt, read)
        self._position += 1
        self._survey.sites += self._calls(accesses, path)
        if isinstance(stmt, Assign):
            return replace(
                stmt, place=self._visit(stmt.place, place, Kind.STORE, path), value=value
            )
        return stmt

    def _calls(self, accesses: list[Access], path: Path) -> Iterator[Site]:
        for access in accesses:
            if access.kind is Kind.CALL:
                when = self._position, self._position, self._span
                yield Site(access.place, access.roots, Kind.CALL, access.writes, None, path, *when)

    def _visit(self, original: Expr, place: Expr, kind: Kind, path: Path) -> Expr:
        roots = self._buffers.pointers.of_place(original)
        if not any(map(is_global, roots)):
            return place
        address = self._row.affine.of_address(place) if all(map(is_global, roots)) else None
        if address and not address.step and kind is Kind.LOAD and self._may_load_early(roots, path):
            buffer = only_buffer(roots)
            return self._row.load(f"{buffer.name}_value" if buffer else "value", place, path.guard)
        now = self._position
        site = Site(place, roots, kind, kind is Kind.STORE, None, path, now, now, self._span)
        self._survey.sites.append(site)
        if address is None or not isinstance(place.type, Number):
            return place
        site.address, site.stand_in = address, build.temporary("element", place.type)
        self._row.hold_back(site.stand_in)
        return Var(site.stand_in)

    def _may_load_early(self, roots: Roots, path: Path) -> bool:
        buffers = self._buffers
        if not path.is_certain or (buffers.is_ordered and not buffers.is_read_only(roots)):
            return False
        return not any(s.writes and buffers.may_alias(roots, s.roots) for s in self._survey.sites)
