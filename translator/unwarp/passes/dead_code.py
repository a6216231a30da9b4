"""Removes the variables that nothing reads, and the statements that only write them."""

from collections import defaultdict

from unwarp.analysis.usage import read_symbols, written_symbol
from unwarp.ir import walk
from unwarp.ir.nodes import Assign, Body, Call, Declare, Evaluate, Stmt, Storage, Symbol


def remove_dead_code(body: Body) -> Body:
    sources: dict[Symbol | None, set[Symbol]] = defaultdict(set)
    for stmt in walk.statements(body):
        needed_for = None if _effect(stmt) else _written_local(stmt)
        sources[needed_for].update(read_symbols(stmt))
    live: set[Symbol] = set()
    pending: list[Symbol | None] = [None]
    while pending:
        found = sources[pending.pop()] - live
        live |= found
        pending += found

    def keep(stmt: Stmt) -> list[Stmt]:
        written = _written_local(stmt)
        if written is None or written in live:
            return [stmt]
        return [Evaluate(call, stmt.span)] if (call := _effect(stmt)) else []

    return walk.rewrite(body, keep)


def _written_local(stmt: Stmt) -> Symbol | None:
    symbol = stmt.symbol if isinstance(stmt, Declare) else written_symbol(stmt)
    return symbol if symbol and symbol.storage in (Storage.LOCAL, Storage.ARGUMENT) else None


def _effect(stmt: Stmt) -> Call | None:
    value = stmt.value if isinstance(stmt, Declare | Assign) else None
    return value if isinstance(value, Call) and value.has_effects else None
