"""Lowers one thread's statements to a device's scalar code."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from unwarp.ir import build, walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import (
    Assign,
    Body,
    Call,
    Declare,
    Evaluate,
    Expr,
    Index,
    Jump,
    Label,
    Role,
    Stmt,
    String,
    Symbol,
    Tally,
    Var,
)
from unwarp.ir.types import CHAR, INT, Array, Pointer, Space, size_of
from unwarp.passes.scratchpad import library
from unwarp.passes.scratchpad.atomics import Atomics
from unwarp.passes.scratchpad.frame import FailureSite
from unwarp.passes.scratchpad.values import NotOnDeviceError, Values
from unwarp.passes.scratchpad.warps import EXCHANGE

_LONG_FORMAT = re.compile(rb"%%|(%[-+ #0-9.*]*)[lzt]([diouxX])")
_LEAST_WATCHED_BYTES = 64


class Statements:
    def __init__(self, values: Values, team_end: Label, *, has_native_atomics: bool) -> None:
        self.values = values
        self.rank: Expr | None = None  # The thread's, in its team.
        self.marks: Mapping[Symbol, Expr] = {}  # What to set when a stand-in is stored to.
        self.team_end = team_end
        self._atomics = Atomics(values, has_native=has_native_atomics)

    def body(self, body: Body) -> Body:
        return tuple(new for stmt in body for new in self.statement(stmt))

    def statement(self, stmt: Stmt) -> Iterator[Stmt]:
        values = self.values
        values.span = span = stmt.span
        value = walk.expressions(stmt)[-1:] if isinstance(stmt, Declare | Assign | Evaluate) else []
        if value and isinstance(call := value[0], Call) and call.has_effects:
            before, result = self._effect(call, is_used=not isinstance(stmt, Evaluate))
            yield from before
            if isinstance(stmt, Declare):
                yield Declare(values.symbol(stmt.symbol), result, span)
            elif isinstance(stmt, Assign):
                assert result is not None
                yield from self._store(stmt.place, result)
            elif isinstance(result, Call):
                yield Evaluate(result, span)
            return
        match stmt:
            case Declare(symbol, None) if isinstance(symbol.type, Array):
                is_watched = size_of(symbol.type) >= _LEAST_WATCHED_BYTES
                yield from library.declared(symbol, span) if is_watched else [stmt]
            case Declare(symbol, initial):
                yield Declare(
                    values.symbol(symbol), initial and values.stored(Var(symbol), initial), span
                )
            case Assign(place, assigned):
                yield from self._store(place, values.stored(place, assigned))
            case Tally(count, predicate):
                total = build.binary("+", Var(count), values.lower(build.cast(predicate, INT)))
                yield Assign(Var(count), total, span)
            case _:
                yield walk.map_bodies(walk.map_expressions(stmt, values.lower), self.body)

    def _store(self, original: Expr, value: Expr) -> Iterator[Stmt]:
        values = self.values
        place, span = values.resolved(original), values.span
        target, space = values.place(place), values.space_at(place)
        if walk.root_symbol(place) in values.in_vector_memory:
            yield values.machine.write_lane(library.address(target), value, span)
            return
        if space in (Space.GLOBAL, Space.ANY):
            address = library.address(target)
            if cache := values.cache_for(place):
                yield Evaluate(values.machine.write_cached(*cache, address, value), span)
                return
            values.note_single_copy(place)
            address = values.global_address(address)
            if values.machine.device.has_address_spaces:
                yield library.do(
                    span, "store" if space is Space.GLOBAL else "store_any", address, value
                )
                return
            target = Index(address, build.ZERO, place.type) if values.translates else target
        yield Assign(target, value, span)
        if isinstance(original, Var) and original.symbol in self.marks:
            yield Assign(self.marks[original.symbol], build.TRUE, span)

    def _effect(self, call: Call, *, is_used: bool) -> tuple[list[Stmt], Expr | None]:
        """What has to run first, and then the call's value."""
        values, name = self.values, call.callee.name
        frame, span = values.frame, values.span
        if call.role is Role.ATOMIC:
            return self._atomics.lower(call, is_used=is_used)
        if call.role is Role.PRINT:
            return [], self._print(call)
        if call.role is Role.FENCE or name == "__nanosleep":
            return values.machine.fence(span), None
        if getattr(call.callee, "signature", None) == EXCHANGE:
            assert self.rank is not None
            operands = map(values.lower, call.arguments)
            return [], library.call(
                name, library.address(frame.exchange), self.rank, *operands, result=call.type
            )
        if site := _failure_site(call):
            frame.failure_sites.append(site)
            own = library.offset(frame.failures, frame.worker)
            place = frame.builtin("blockIdx"), frame.builtin("threadIdx"), values.thread or 0
            report = library.do(span, "fail", own, len(frame.failure_sites), *place)
            return [report, *[Jump(self.team_end, span)] * (call.role is Role.FAULT)], None
        return [], values.lower(call)

    def _print(self, call: Call) -> Expr:
        values = self.values
        arguments: list[Expr] = []
        for argument in call.arguments:
            is_text = argument.type == Pointer(CHAR)
            if (
                is_text
                and values.machine.device.has_address_spaces
                and values.space_of(argument) is not Space.LOCAL
            ):
                raise NotOnDeviceError("printf with text that is not a literal", values.span)
            if isinstance(argument, String):
                arguments.append(argument if arguments else _with_long_long(argument))
            else:
                arguments.append(
                    values.lower(argument) if is_text else values.lower_for(argument, None)
                )
        return library.call(values.machine.print_name, *arguments, result=call.type)


def _with_long_long(format_: String) -> Expr:
    """A device's `long` may have 32 bits."""
    return replace(
        format_,
        value=_LONG_FORMAT.sub(lambda m: m[1] + b"ll" + m[2] if m[1] else m[0], format_.value),
    )


def _failure_site(call: Call) -> FailureSite | None:
    texts = [
        next(
            (part.value for part in walk.subexpressions([argument]) if isinstance(part, String)),
            b"",
        )
        for argument in call.arguments
    ]
    if call.role is Role.FAULT:
        return FailureSite("error", texts[0])
    if call.role is Role.ASSERTION:
        return FailureSite(
            "assertion", texts[0], texts[1], constant_value(call.arguments[2]) or 0, texts[3]
        )
    return FailureSite("trap") if call.callee.name == "unwarp_report_trap" else None
