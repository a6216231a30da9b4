"""Gives each field of a local record a variable of its own.

Point p[4]; p[i].x = 1;   ->   float p_x[4]; p_x[i] = 1;
"""

from collections import defaultdict

from unwarp.analysis.usage import find_usage
from unwarp.ir import build, walk
from unwarp.ir.nodes import Body, Declare, Expr, Index, Member, Stmt, Symbol, Var
from unwarp.ir.types import Field, Record, innermost, is_scalar, with_innermost


def split_records(body: Body) -> Body:
    addressed = find_usage(body).addressed
    records = {
        stmt.symbol
        for stmt in walk.statements(body)
        if isinstance(stmt, Declare)
        and isinstance(innermost(stmt.symbol.type), Record)
        and stmt.symbol not in addressed
    }
    if not records:
        return body
    parts: dict[Symbol, dict[tuple[Field, ...], Symbol]] = defaultdict(dict)

    def split(expr: Expr) -> Expr:
        record = walk.root_symbol(expr)
        if record is None or record not in records:
            return walk.map_operands(expr, split)
        assert is_scalar(expr.type)
        path, indices = _steps(expr)
        if path not in parts[record]:
            parts[record][path] = _part_symbol(record, path)
        place: Expr = Var(parts[record][path])
        for position in indices:
            place = build.index(place, split(position))
        return place

    def declare_parts(stmt: Stmt) -> list[Stmt]:
        if isinstance(stmt, Declare) and stmt.symbol in records:
            return [Declare(part, None, stmt.span) for part in parts[stmt.symbol].values()]
        return [stmt]

    body = walk.rewrite(body, lambda stmt: [walk.map_expressions(stmt, split)])
    return walk.rewrite(body, declare_parts)


def _steps(place: Expr) -> tuple[tuple[Field, ...], tuple[Expr, ...]]:
    """The fields and the indices on the way from a variable to a place in it."""
    if isinstance(place, Member):
        path, indices = _steps(place.base)
        return (*path, place.field), indices
    if isinstance(place, Index):
        path, indices = _steps(place.base)
        return path, (*indices, place.index)
    return (), ()


def _part_symbol(record: Symbol, path: tuple[Field, ...]) -> Symbol:
    type_ = record.type
    for member in path:
        type_ = with_innermost(type_, member.type)
    name = "_".join([record.name, *(member.name for member in path if not member.is_base)])
    return Symbol(name, type_, is_temporary=record.is_temporary)
