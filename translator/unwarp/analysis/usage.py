"""How a body uses its variables."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from unwarp.ir import walk
from unwarp.ir.nodes import AddressOf, Assign, Body, Expr, Member, Stmt, Symbol, Tally, Var
from unwarp.ir.types import Record


@dataclass(frozen=True, slots=True)
class Usage:
    reads: Counter[Symbol]
    assigned: set[Symbol]  # After the declaration, wholly or in part.
    addressed: set[Symbol]  # Has to be laid out as in memory.

    def is_fixed(self, symbol: Symbol) -> bool:
        return symbol not in self.assigned and symbol not in self.addressed


@lru_cache(walk.REMEMBERED_STATEMENTS)
def read_symbols(stmt: Stmt) -> tuple[Symbol, ...]:
    """What the statement itself evaluates. That leaves out a variable that it only writes."""
    if isinstance(stmt, Assign):
        return tuple(walk.symbols_in([*walk.address_operands(stmt.place), stmt.value]))
    return tuple(expr.symbol for expr in walk.parts(stmt) if isinstance(expr, Var))


def written_symbol(stmt: Stmt) -> Symbol | None:
    if isinstance(stmt, Assign):
        return walk.root_symbol(stmt.place)
    return stmt.count if isinstance(stmt, Tally) else None


def changed_symbols(body: Iterable[Stmt]) -> set[Symbol]:
    """The variables that are declared or written in it, at any depth."""
    found = (written_symbol(stmt) or walk.declared_symbol(stmt) for stmt in walk.statements(body))
    return set(filter(None, found))


def find_usage(body: Body) -> Usage:
    statements = list(walk.statements(body))
    return Usage(
        Counter(chain.from_iterable(map(read_symbols, statements))),
        set(filter(None, map(written_symbol, statements))),
        set(chain.from_iterable(map(_addressed_symbols, statements))),
    )


@lru_cache(walk.REMEMBERED_STATEMENTS)
def _addressed_symbols(stmt: Stmt) -> tuple[Symbol, ...]:
    places = filter(None, map(_pinned_place, walk.parts(stmt)))
    return tuple(filter(None, map(walk.root_symbol, places)))


def _pinned_place(expr: Expr) -> Expr | None:
    if isinstance(expr, AddressOf):
        return expr.place
    if isinstance(expr, Member) and isinstance(expr.base.type, Record) and expr.base.type.is_union:
        return expr
    return None
