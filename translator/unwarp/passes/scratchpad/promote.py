"""Keeps an element of global memory in a variable for the length of a loop that updates it.

for (k = 0; k < n; ++k) c[i] += a[k];   ->   if (0 < n) { v = c[i]; for (...) v += a[k]; c[i] = v; }
"""

from dataclasses import replace

from unwarp.analysis.accesses import evaluated_in
from unwarp.analysis.buffers import Buffers, Kind
from unwarp.analysis.pointers import is_global, only_buffer
from unwarp.analysis.usage import changed_symbols, find_usage
from unwarp.ir import build, walk
from unwarp.ir.nodes import (
    AddressOf,
    Assign,
    Body,
    Declare,
    Expr,
    If,
    Index,
    Member,
    Stmt,
    Storage,
    Symbol,
    Var,
)
from unwarp.ir.types import Number
from unwarp.passes.scratchpad.counters import Counted, as_counted


def promote_elements(body: Body, buffers: Buffers) -> Body:
    if buffers.is_ordered:
        return body
    addressed = find_usage(body).addressed

    def change(statements: Body) -> Body:
        return tuple(promote(walk.map_bodies(stmt, change)) for stmt in statements)

    def promote(stmt: Stmt) -> Stmt:
        counted = as_counted(stmt)
        if counted is None or walk.has_barrier([stmt]):
            return stmt
        places = _candidates(counted, buffers, changed_symbols([stmt]) | addressed)
        return _promoted(counted, places, buffers) if places else stmt

    return change(body)


def _candidates(counted: Counted, buffers: Buffers, unsteady: set[Symbol]) -> list[Expr]:
    """The places that every turn stores to, and that nothing else in the loop may reach."""
    inside = [a for stmt in walk.statements([counted.scope]) for a in buffers.accesses_of(stmt)]
    stores = (a for a in inside if a.kind is Kind.STORE and a.stmt in counted.loop.body)
    found = [
        store.place
        for store in stores
        if isinstance(store.place.type, Number)
        and all(map(is_global, store.roots))
        and all(_is_steady(operand, unsteady) for operand in walk.address_operands(store.place))
        and all(
            other.place == store.place
            and other.kind is not Kind.CALL
            and other.stmt is not counted.loop
            and other.stmt is not counted.scope.body[0]
            for other in inside
            if buffers.may_alias(store.roots, other.roots)
        )
    ]
    return list(dict.fromkeys(found))


def _is_steady(value: Expr, unsteady: set[Symbol]) -> bool:
    places = (e for e in evaluated_in([value]) if isinstance(e, Var | Index | Member))
    return all(
        (root := walk.root_symbol(place)) is not None
        and root.storage in (Storage.LOCAL, Storage.ARGUMENT)
        and root not in unsteady
        for place in places
    )


def _promoted(counted: Counted, places: list[Expr], buffers: Buffers) -> Stmt:
    span = counted.scope.span
    held: dict[Expr, Var] = {}
    for place in places:
        buffer = only_buffer(buffers.pointers.of_place(place))
        held[place] = Var(
            build.temporary(f"{buffer.name}_value" if buffer else "value", place.type)
        )

    def use_variables(expr: Expr) -> Expr:
        if expr in held:
            return held[expr]
        if isinstance(expr, AddressOf):
            return replace(expr, place=walk.map_address(expr.place, use_variables))
        return walk.map_operands(expr, use_variables)

    loop = walk.rewrite((counted.scope,), lambda stmt: [walk.map_expressions(stmt, use_variables)])
    runs = walk.substitute(counted.loop.condition, {counted.counter: counted.start})
    loads = (Declare(variable.symbol, place, span) for place, variable in held.items())
    stores = (Assign(place, variable, span) for place, variable in held.items())
    return If(runs, (*loads, *loop, *stores), (), span)
