"""Turns a phase into copies around a loop over a strip's threads.

phase { y[i] = 2 * x[i]; }
    ->   copy in x_tile; for (t...) y_tile[t] = 2 * x_tile[t]; copy out y_tile;
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from unwarp.analysis.uniformity import Uniformity
from unwarp.analysis.usage import find_usage
from unwarp.ir import build, walk
from unwarp.ir.nodes import (
    Assign,
    Body,
    Const,
    Declare,
    Expr,
    If,
    Index,
    Label,
    Stmt,
    Symbol,
    Var,
)
from unwarp.ir.types import BOOL, INT, Array, Pointer, Space, size_of
from unwarp.passes.scratchpad import library
from unwarp.passes.scratchpad.budget import PhasePlan, Room, Stream, room_for
from unwarp.passes.scratchpad.device import Copy, Home
from unwarp.passes.scratchpad.library import SPAN
from unwarp.passes.scratchpad.statements import Statements
from unwarp.passes.scratchpad.tiles import Reach, Tile
from unwarp.passes.scratchpad.vectors import Elements, Vectors
from unwarp.passes.tidy_control import tidy_control


@dataclass(frozen=True, slots=True)
class Layout:
    """What a kernel's phases have in common."""

    threads: int  # The most in a strip.
    has_rows: bool
    is_block: bool
    kept: Mapping[Symbol, Var]  # For each carried variable, the array of the team's values.
    streams: Mapping[Stream, Var]
    facts: Uniformity
    fuses: bool
    reach: set[Symbol] | None  # What of a block's memory vectors may use. None for all.


class StripLowering:
    def __init__(self, plan: PhasePlan, layout: Layout, statements: Statements) -> None:
        self._plan, self._layout, self._statements = plan, layout, statements
        self._values, self._survey, self._span = (
            statements.values,
            plan.survey,
            plan.survey.phase.span,
        )
        self._frame, self._machine = self._values.frame, self._values.machine
        self._strip = library.variable("strip", "Strip") if layout.has_rows else self._frame.team
        self._thread = library.variable("t", INT)
        self._for_vectors = plan.vector_type is not None
        self._tiles: dict[Tile, Expr] = {}  # Where each one's origin is on the chip.
        self._marks: dict[Tile, Var] = {}

    def lower(self) -> Body:
        span, frame, row = self._span, self._frame, self._survey.row
        outer_index = frame.builtins.pop("threadIdx", None) if self._layout.has_rows else None
        origins = {
            tile: row.at_first_thread(build.address_of(tile.reference.place))
            for tile in self._plan.tiles
        }
        self._values.thread, self._values.places = None, {}
        count = library.field(self._strip, "count")
        before = [
            Declare(row.everyone.span.symbol, library.pure("span_of", 0, count, result=SPAN), span),
            *self._statements.body(tuple(row.statements)),
        ]
        lowered = {
            tile: self._values.global_address(self._values.lower(origin))
            for tile, origin in origins.items()
        }
        before += [*self._open_streams(lowered), *self._open_tiles(lowered)]
        moves_in, moves_out, kept = self._kept_values(count)
        body = (*before, *moves_in, self._threads(kept), *moves_out, *self._close(lowered, count))
        self._values.thread = None
        if not self._layout.has_rows:
            return body
        index = frame.builtins.pop("threadIdx", None)
        if outer_index is not None:
            frame.builtins["threadIdx"] = outer_index
        if index is not None:
            body = (Declare(index.symbol, library.field(self._strip, "thread"), span), *body)
        return (self._each_strip(body),)

    def try_vectors(self) -> Vectors:
        """Raises StaysScalarError if they will not do."""
        self._tiles = {
            tile: library.variable("tile", Pointer(tile.element)) for tile in self._plan.tiles
        }
        vectors = self._vectors({symbol: Var(symbol) for symbol in self._survey.phase.carried})
        vectors.lower()
        return vectors

    def _each_strip(self, body: Body) -> Stmt:
        strip, span, frame = self._strip, self._span, self._frame
        team, most = library.address(frame.team), self._layout.threads
        start = Declare(
            strip.symbol, library.pure("first_strip", team, most, result=strip.type), span
        )
        step = library.do(
            span, "next_strip", library.address(strip), team, library.address(frame.grid), most
        )
        return library.loop(
            start, library.field(strip, "rows_left", BOOL), step, Label("strip"), body
        )

    def _elements(self, tile: Tile, reaches: list[Reach]) -> Expr:
        spans: list[Expr] = [
            reach.guard.span
            if (tile.step, reach.lowest, reach.highest) == (1, 0, 0)
            else library.pure(
                "elements", reach.guard.span, tile.step, reach.lowest, reach.highest, result=SPAN
            )
            for reach in reaches
        ]
        while len(spans) > 1:
            spans[:2] = [library.pure("hull", *spans[:2], result=SPAN)]
        return spans[0]

    def _name(self, tile: Tile, part: str) -> str:
        return f"{tile.buffer.name}_{part}" if tile.buffer else part

    def _pointer(self, tile: Tile, value: Expr) -> Stmt:
        self._tiles[tile] = pointer = library.variable(
            self._name(tile, "tile"), Pointer(tile.element, Space.LOCAL)
        )
        return Declare(pointer.symbol, value, tile.reference.span)

    def _open_streams(self, origins: Mapping[Tile, Expr]) -> Iterator[Stmt]:
        streams = [
            (stream, library.address(self._layout.streams[stream])) for stream in self._plan.streams
        ]
        for stream, own in streams:
            for tile in stream.tiles:
                wanted = [self._elements(tile, tile.loads)] if tile.loads else []
                how = "fetch_row" if stream.is_panel else "fetch" if wanted else "claim"
                yield self._pointer(tile, library.call(how, own, origins[tile], *wanted))
        for stream, own in streams:
            if stream.tiles[0].loads and not stream.is_panel:
                assert self._plan.has_next_turn is not None
                goes_on = self._values.lower(self._plan.has_next_turn)
                if self._layout.has_rows and not self._layout.is_block:
                    goes_on = build.binary(
                        "||",
                        goes_on,
                        build.binary(">", library.field(self._strip, "rows_left"), Const(1, INT)),
                    )
                yield library.do(self._span, "look_ahead", own, goes_on)

    def _open_tiles(self, origins: Mapping[Tile, Expr]) -> Iterator[Stmt]:
        span, device, threads = self._span, self._machine.device, self._layout.threads
        copies = []
        for tile in self._plan.plain_tiles:
            room = room_for([tile], device, for_vectors=self._for_vectors)
            yield from self._make_room(tile, room, origins[tile])
            if tile.is_marked:
                marks = self._marks[tile] = library.variable(
                    self._name(tile, "stored"), Array(BOOL, threads)
                )
                yield from library.declared(marks.symbol, span)
                yield library.do(span, "clear_marks", marks, library.field(self._strip, "count"))
            if tile.loads:
                elements = self._elements(tile, tile.loads)
                if not isinstance(elements, Var):
                    named = library.variable(self._name(tile, "span"), SPAN)
                    yield Declare(named.symbol, elements, span)
                    elements = named
                copies.append(self._copy(tile, origins[tile], elements))
        if copies:
            yield from self._machine.load_tiles(copies, library.address(self._frame.engine), span)

    def _copy(self, tile: Tile, origin: Expr, elements: Expr) -> Copy:
        own, span = self._tiles[tile], tile.reference.span
        return Copy(own, origin, tile.element, elements, self._for_vectors, span)

    def _make_room(self, tile: Tile, room: Room, origin: Expr) -> Iterator[Stmt]:
        is_apart = self._for_vectors and self._machine.device.vector_memory_bytes
        name = self._name(tile, "room" if room.front or is_apart else "tile")
        type_ = Array(tile.element, room.length(self._layout.threads))
        array, declaration = self._frame.array(
            name, type_, self._span, for_vectors=self._for_vectors
        )
        start = self._tiles[tile] = library.offset(array, room.front)
        yield from declaration
        if is_apart:
            yield self._pointer(tile, library.pure("skewed", start, origin, result=origin.type))
        elif room.front:
            yield self._pointer(tile, start)

    def _close(self, origins: Mapping[Tile, Expr], count: Expr) -> Iterator[Stmt]:
        span, engine = self._span, library.address(self._frame.engine)
        copies: list[Copy] = []
        for tile in self._plan.plain_tiles:
            if tile.store:
                elements = self._elements(tile, [tile.store])
                copies.append(self._copy(tile, origins[tile], elements))
            elif tile.is_marked:
                yield from self._machine.store_tiles(copies, engine, span)
                copies = []
                yield library.do(
                    span, "store_marked", self._tiles[tile], self._marks[tile], origins[tile], count
                )
        yield from self._machine.store_tiles(copies, engine, span)
        for stream in (stream for stream in self._plan.streams if not stream.is_panel):
            own, tile = library.address(self._layout.streams[stream]), stream.tiles[0]
            if tile.store:
                stored = self._elements(tile, [tile.store])
                yield library.do(tile.reference.span, "send", own, self._tiles[tile], stored)
            yield library.do(span, "end_turn", own)

    def _rank(self, thread: Expr) -> Expr:
        return (
            library.offset(library.field(self._strip, "rank"), thread)
            if self._layout.has_rows
            else thread
        )

    def _kept_values(self, count: Expr) -> tuple[list[Stmt], list[Stmt], dict[Symbol, Expr]]:
        """What moves them before the threads run and after, and each one's place."""
        span, thread = self._span, self._thread
        places: dict[Symbol, Expr] = {
            symbol: Index(self._layout.kept[symbol], self._rank(thread), symbol.type)
            for symbol in self._survey.phase.carried
        }
        before: list[Stmt] = []
        after: list[Stmt] = []
        changed = find_usage(self._survey.phase.body).assigned
        for symbol in self._plan.moved:
            own = Symbol(
                f"{symbol.name}_here",
                Array(symbol.type, self._layout.threads),
                is_temporary=True,
                alignment=8,
            )
            home = library.offset(self._layout.kept[symbol], self._rank(build.ZERO))
            size = build.binary("*", count, Const(size_of(symbol.type), INT))
            before += [
                *library.declared(own, span),
                library.do(span, "from_vector_memory", home, Var(own), size),
            ]
            after += [library.do(span, "to_vector_memory", Var(own), home, size)] * (
                symbol in changed
            )
            places[symbol] = Index(Var(own), thread, symbol.type)
        return before, after, places

    def _site_places(self) -> Iterator[tuple[Symbol, Tile, int, Index]]:
        for tile, start in self._tiles.items():
            for site, offset in tile.offsets.items():
                position: Expr = self._thread
                if tile.step > 1:
                    position = build.binary("*", Const(tile.step, INT), position)
                if offset:
                    position = build.binary(
                        "+" if offset > 0 else "-", position, Const(abs(offset), INT)
                    )
                assert site.stand_in is not None
                yield site.stand_in, tile, offset, Index(start, position, tile.element)

    def _enter_threads(self, kept: Mapping[Symbol, Expr]) -> None:
        values = self._values
        places = {stand_in: place for stand_in, _, _, place in self._site_places()}
        values.thread, values.places = self._thread, {**kept, **places}
        values.stand_ins = {
            s.stand_in: s.place
            for s in self._survey.sites
            if s.stand_in and s.stand_in not in places
        }

    def _vectors(self, kept: Mapping[Symbol, Expr]) -> Vectors:
        self._enter_threads(kept)
        facts, vector_bytes = self._layout.facts, self._machine.device.vector_bytes
        home = Home.SLICE if self._layout.is_block else Home.KEPT
        elements = {
            s: Elements(home, library.address(place), s.name)
            for s, place in kept.items()
            if s not in facts.in_memory
        }
        for stand_in, tile, offset, place in self._site_places():
            if tile.step == 1 and not tile.is_marked:
                is_shifted = offset * size_of(tile.element) % vector_bytes
                home = Home.SHIFTED if is_shifted else Home.TILE
                elements[stand_in] = Elements(
                    home, library.address(place), self._name(tile, "lanes")
                )
        return Vectors(
            self._survey,
            elements,
            self._thread,
            facts,
            self._machine,
            self._values.lower,
            fuses=self._layout.fuses,
            reach=self._layout.reach,
        )

    def _threads(self, kept: Mapping[Symbol, Expr]) -> Stmt:
        survey, thread, span = self._survey, self._thread, self._span
        first, lanes = library.field(survey.active.span, "first"), 1
        if self._plan.vector_type is not None:
            lanes = self._machine.device.vector_bytes // size_of(self._plan.vector_type)
            first = build.binary("&", first, Const(-lanes, INT))
            body = self._vectors(kept).lower()
        else:
            self._enter_threads(kept)
            self._statements.rank = self._rank(thread)
            self._statements.marks = {
                stand_in: Index(self._marks[tile], thread, BOOL)
                for stand_in, tile, _, _ in self._site_places()
                if tile.is_marked
            }
            body = self._statements.body(walk.rewrite(survey.body, self._for_active_threads))
        end = library.field(survey.active.span, "end")
        if survey.active is survey.row.everyone:
            first, end = build.ZERO, library.field(self._strip, "count")
        step = Assign(thread, build.binary("+", thread, Const(lanes, INT)), span)
        return library.loop(
            Declare(thread.symbol, first, span),
            build.binary("<", thread, end),
            step,
            survey.phase.label,
            tidy_control(body),
        )

    def _for_active_threads(self, stmt: Stmt) -> Iterator[Stmt]:
        """Drops the tests that they all pass, and the declarations that the row has made."""
        if isinstance(stmt, If):
            for guard, arm in zip(self._survey.arms[stmt], walk.bodies(stmt), strict=True):
                if guard is not None and guard.includes(self._survey.active):
                    for inner in arm:
                        yield from self._for_active_threads(inner)
                    return
        if walk.declared_symbol(stmt) not in self._survey.row.moved:
            yield stmt
