"""Inlines every call but those to pure functions, so that later passes see all barriers,
memory accesses and uses of a local's address in one body.

x = f(a);   ->   int x; { int p = a; ...; x = result; }
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from unwarp.ir import walk
from unwarp.ir.nodes import (
    Assign,
    Barrier,
    Body,
    Call,
    Comment,
    Declare,
    Evaluate,
    Expr,
    Function,
    Jump,
    Label,
    Loop,
    Return,
    Scope,
    Stmt,
    Symbol,
    Var,
)
from unwarp.ir.types import Pointer
from unwarp.source.files import Span

MOST_STATEMENTS = 50_000  # More would keep the C++ compiler busy for hours.
_MOST_UNANNOUNCED = 3  # A comment on where so few statements came from would only be noise.


def inline_calls(body: Body) -> Body:
    return tuple(new for stmt in body for new in _inline(stmt))


def inlined_size(body: Body) -> int:
    """How many statements `inline_calls` would give. It can grow exponentially."""

    @cache
    def of_function(function: Function) -> int:
        return 0 if function.is_pure else of_body(function.body)

    def of_body(inner: Body) -> int:
        callees = (call.callee for call in walk.calls(inner) if isinstance(call.callee, Function))
        return sum(1 for _ in walk.statements(inner)) + sum(map(of_function, callees))

    return of_body(body)


def _inline(stmt: Stmt) -> Iterator[Stmt]:
    match stmt:
        case (
            Declare(_, Call(Function(is_pure=False) as callee, arguments))
            | Assign(_, Call(Function(is_pure=False) as callee, arguments))
            | Evaluate(Call(Function(is_pure=False) as callee, arguments))
        ):
            result = stmt.place if isinstance(stmt, Assign) else None
            if isinstance(stmt, Declare):
                result = Var(stmt.symbol)
                yield replace(stmt, value=None)
            yield from inline_calls(expand(callee, arguments, result, stmt.span))
        case _:
            yield walk.map_bodies(stmt, inline_calls)


def expand(callee: Function, arguments: tuple[Expr, ...], result: Expr | None, span: Span) -> Body:
    """The statements that do what the call does."""
    symbols = {parameter: replace(parameter, is_temporary=True) for parameter in callee.parameters}
    for stmt in walk.statements(callee.body):
        if symbol := walk.declared_symbol(stmt):
            symbols[symbol] = replace(symbol, is_temporary=symbol.is_temporary or callee.is_library)
    exit_label = Label(callee.name if callee.name.isidentifier() else "call")
    copier = _Copier(symbols, exit_label, result, span if callee.is_library else None)
    body: Body = (
        *(Declare(symbols[p], a, span) for p, a in zip(callee.parameters, arguments, strict=True)),
        *walk.rewrite(callee.body, copier.copy),
    )
    returns = sum(isinstance(stmt, Return) for stmt in walk.statements(callee.body))
    code = walk.without_comments(callee.body)
    if isinstance(callee.result, Pointer) and returns == 1 and isinstance(code[-1], Return):
        # Without a scope around it, the address can be followed to where it is used.
        return tuple(stmt for stmt in body if not isinstance(stmt, Jump))
    scope = Scope(exit_label, body, span)
    if callee.is_library or sum(1 for _ in walk.statements(code)) <= _MOST_UNANNOUNCED:
        return (scope,)
    origin = f"// {callee.name}(), from {callee.span.file_name}:{callee.span.line}"
    return (*(Comment(text, span) for text in (origin, *callee.comments)), scope)


class _Copier:
    """Copies a callee's statements with new variables and labels."""

    def __init__(
        self,
        symbols: dict[Symbol, Symbol],
        exit_label: Label,
        result: Expr | None,
        span: Span | None,
    ) -> None:
        self._symbols = symbols
        self._values = {old: Var(new) for old, new in symbols.items()}
        self._labels: dict[Label, Label] = {}
        self._exit_label = exit_label
        self._result = result
        self._span = span

    def copy(self, stmt: Stmt) -> Body:
        stmt = walk.substitute_in(stmt, self._values)
        if self._span is not None:
            stmt = replace(stmt, span=self._span)
        match stmt:
            case Declare():
                stmt = replace(stmt, symbol=self._symbols[stmt.symbol])
            case Barrier(count=Symbol() as count):
                stmt = replace(stmt, count=self._symbols[count])
            case Loop() | Scope():
                self._labels[stmt.label] = replace(stmt.label)
                stmt = replace(stmt, label=self._labels[stmt.label])
            case Jump():
                stmt = replace(stmt, label=self._labels.get(stmt.label, stmt.label))
            case Return(value) if value is not None and self._result is not None:
                return Assign(self._result, value, stmt.span), Jump(self._exit_label, stmt.span)
            case Return():
                stmt = Jump(self._exit_label, stmt.span)
        return (stmt,)
