"""Finds neighbouring fields of one record that a gang can move together.

x = p[i].x; y = p[i].y;   ->   fields = load_fields<2>(&p[i].x); x = fields[0]; y = fields[1];
"""

from collections.abc import Container, Iterator, Sequence
from itertools import takewhile

from unwarp.analysis.accesses import Accesses, Pattern, evaluated
from unwarp.analysis.usage import written_symbol
from unwarp.ir import walk
from unwarp.ir.nodes import Assign, Body, Call, Comment, Declare, Expr, Index, Member, Stmt, Var
from unwarp.ir.types import BOOL, INT, Number, size_of

_VARYING = (Pattern.STEPPED, Pattern.COMPUTED, Pattern.INDIRECT)
_MOST_STATEMENTS = 16  # Over which loads are brought forward.


def loads_together(
    body: Body, start: int, accesses: Accesses, loaded: Container[Expr]
) -> Iterator[tuple[list[Member], int]]:
    """Groups of fields that may be read before the statement at `start`, which reads some of their
    record. Each comes with the position of the statement at which it no longer holds."""
    wanted = [field for field in _fields_read(body[start], accesses) if field not in loaded]
    if not wanted or not _only_computes(body[start], accesses):
        return
    for record in dict.fromkeys(field.base for field in wanted):
        locators = set(walk.symbols_in([record]))
        fields: dict[Member, None] = {}
        following, end = body[start : start + _MOST_STATEMENTS], start
        for stmt in takewhile(lambda stmt: _only_computes(stmt, accesses), following):
            fields |= dict.fromkeys(f for f in _fields_read(stmt, accesses) if f.base == record)
            end += 1
            if written_symbol(stmt) in locators:
                break
        pending = sorted(fields, key=lambda field: field.field.offset)
        while pending:
            run = _adjacent(pending)
            pending = pending[len(run) :]
            if len(run) > 1 and size_of(run[0].type) >= INT.size:
                yield run, end


def stores_together(body: Body, start: int, accesses: Accesses) -> list[Assign]:
    """The statements from `start` on that may be one store: none, or several."""
    stores: list[Assign] = []
    places: list[Member] = []
    for stmt in body[start : start + _MOST_STATEMENTS]:
        if not isinstance(stmt, Assign) or not isinstance(stmt.place, Member):
            break
        if not _is_varying_field(stmt.place, accesses):
            break
        # What a later statement reads might be what an earlier one stores.
        if any(expr is not stmt.place and _is_memory(expr, accesses) for expr in evaluated(stmt)):
            break
        stores.append(stmt)
        places.append(stmt.place)
    count = len(_adjacent(places))
    if count and (size := size_of(places[0].type)) < INT.size:
        count = INT.size // size if count * size >= INT.size else 0
    return stores[:count] if count > 1 else []


def _adjacent(fields: Sequence[Member]) -> list[Member]:
    """The first field, and those that follow it in memory and are like it."""
    run = list(fields[:1])
    for field in fields[1:]:
        last = run[-1]
        follows = field.field.offset == last.field.offset + size_of(last.type)
        if not follows or field.base != last.base or field.type != last.type:
            break
        run.append(field)
    return run


def _fields_read(stmt: Stmt, accesses: Accesses) -> list[Member]:
    if not any(isinstance(expr, Member) for expr in walk.parts(stmt)):
        return []
    return [e for e in evaluated(stmt) if isinstance(e, Member) and _is_varying_field(e, accesses)]


def _is_varying_field(place: Member, accesses: Accesses) -> bool:
    is_number = isinstance(place.type, Number) and place.type != BOOL
    return is_number and accesses.pattern(place) in _VARYING


def _is_memory(expr: Expr, accesses: Accesses) -> bool:
    is_place = isinstance(expr, Var | Index | Member)
    return is_place and not accesses.is_private(expr)


def _only_computes(stmt: Stmt, accesses: Accesses) -> bool:
    if isinstance(stmt, Declare):
        is_register = accesses.is_private(Var(stmt.symbol))
    else:
        is_register = isinstance(stmt, Assign) and accesses.is_private(stmt.place)
    has_effects = any(isinstance(e, Call) and e.has_effects for e in walk.parts(stmt))
    return isinstance(stmt, Comment) or (is_register and not has_effects)
