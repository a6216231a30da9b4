"""Moves stores later, where a gang can then make several as one.

if (c) a[i] = x; else a[i] = y;   ->   if (c) stored = x; else stored = y; a[i] = stored;
p[i].x = q[i].x; p[i].y = q[i].y;   ->   x = q[i].x; y = q[i].y; p[i].x = x; p[i].y = y;
"""

from collections.abc import Iterator
from dataclasses import replace

from unwarp.analysis.accesses import Accesses, Pattern, evaluated
from unwarp.analysis.usage import changed_symbols
from unwarp.ir import build, walk
from unwarp.ir.nodes import Assign, Body, Declare, Expr, If, Member, Stmt, Var
from unwarp.ir.types import Record

_PRIVATE = (Pattern.REGISTER, Pattern.UNIFORM, Pattern.OWN_ELEMENT)


def delay_stores(body: Body, accesses: Accesses) -> Body:
    inner = [walk.map_bodies(stmt, lambda b: delay_stores(b, accesses)) for stmt in body]
    result: list[Stmt] = []
    position = 0
    while position < len(inner):
        stmt, stores = inner[position], _field_stores(inner, position, accesses)
        if len(stores) > 1 and any(accesses.reads_memory(store.value) for store in stores):
            result += _after_their_values(stores)
            position += len(stores)
            continue
        result += _after_branch(stmt, accesses) if isinstance(stmt, If) else [stmt]
        position += 1
    return tuple(result)


def _is_varying_store(stmt: Stmt, accesses: Accesses) -> bool:
    return (
        isinstance(stmt, Assign)
        and accesses.pattern(stmt.place) not in _PRIVATE
        and not isinstance(stmt.place, Var)
        and not any(map(accesses.reads_memory, walk.address_operands(stmt.place)))
    )


def _after_branch(branch: If, accesses: Accesses) -> list[Stmt]:
    arms = branch.then, branch.otherwise
    first, second = (next(reversed(walk.without_comments(arm)), None) for arm in arms)
    if not isinstance(first, Assign) or not isinstance(second, Assign):
        return [branch]
    if first.place != second.place or not _is_varying_store(first, accesses):
        return [branch]
    changed = changed_symbols([branch])
    if changed.intersection(walk.symbols_in(walk.address_operands(first.place))):
        return [branch]
    if any(
        walk.declared_symbol(stmt) is walk.root_symbol(first.place)
        for stmt in walk.statements([branch])
        if isinstance(stmt, Declare)
    ):
        return [branch]
    stored = Var(build.temporary("stored", first.place.type))
    then, otherwise = (
        tuple(Assign(stored, last.value, last.span) if stmt is last else stmt for stmt in arm)
        for arm, last in zip(arms, (first, second), strict=True)
    )
    return [
        Declare(stored.symbol, None, branch.span),
        replace(branch, then=then, otherwise=otherwise),
        Assign(first.place, stored, first.span),
    ]


def _field_stores(body: list[Stmt], start: int, accesses: Accesses) -> list[Assign]:
    """Stores to the fields of one record, none of which reads what an earlier one may change.

    Two records of one type are the same record, or lie apart.
    """
    stores: list[Assign] = []
    places: list[Member] = []

    def is_untouched(read: Expr) -> bool:
        return (
            isinstance(read, Member)
            and read.base.type is places[0].base.type
            and all(read.field is not place.field for place in places)
        )

    for position in range(start, len(body)):
        stmt = body[position]
        if not isinstance(stmt, Assign) or not isinstance(place := stmt.place, Member):
            break
        record = place.base.type
        if (
            not _is_varying_store(stmt, accesses)
            or not isinstance(record, Record)
            or record.is_union
        ):
            break
        reads = (e for e in evaluated(stmt) if e is not place and accesses.is_memory(e))
        if places and (place.base != places[0].base or not all(map(is_untouched, reads))):
            break
        stores.append(stmt)
        places.append(place)
    return stores


def _after_their_values(stores: list[Assign]) -> Iterator[Stmt]:
    values = []
    for store in stores:
        assert isinstance(store.place, Member)
        values.append(Var(build.temporary(store.place.field.name, store.place.type)))
        yield Declare(values[-1].symbol, store.value, store.span)
    yield from (replace(store, value=value) for store, value in zip(stores, values, strict=True))
