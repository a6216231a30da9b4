"""How a body uses its variables."""

from collections import Counter
from dataclasses import dataclass, field

from unwarp.ir import walk
from unwarp.ir.nodes import AddressOf, Assign, Body, Expr, Member, Stmt, Symbol, Tally
from unwarp.ir.types import Record


@dataclass(slots=True)
class Usage:
    reads: Counter[Symbol] = field(default_factory=Counter)
    assigned: set[Symbol] = field(default_factory=set)  # After the declaration, wholly or in part.
    addressed: set[Symbol] = field(default_factory=set)  # Has to be laid out as in memory.

    def is_fixed(self, symbol: Symbol) -> bool:
        return symbol not in self.assigned and symbol not in self.addressed


def read_expressions(stmt: Stmt) -> list[Expr]:
    """What the statement itself evaluates. That leaves out a variable that it only writes."""
    if isinstance(stmt, Assign):
        return [*walk.address_operands(stmt.place), stmt.value]
    return walk.expressions(stmt)


def written_symbol(stmt: Stmt) -> Symbol | None:
    if isinstance(stmt, Assign):
        return walk.root_symbol(stmt.place)
    return stmt.count if isinstance(stmt, Tally) else None


def find_usage(body: Body) -> Usage:
    usage = Usage()
    for stmt in walk.statements(body):
        usage.reads.update(walk.symbols_in(read_expressions(stmt)))
        if written := written_symbol(stmt):
            usage.assigned.add(written)
        for expr in walk.subexpressions(walk.expressions(stmt)):
            if (place := _pinned_place(expr)) and (root := walk.root_symbol(place)):
                usage.addressed.add(root)
    return usage


def _pinned_place(expr: Expr) -> Expr | None:
    if isinstance(expr, AddressOf):
        return expr.place
    if isinstance(expr, Member) and isinstance(expr.base.type, Record) and expr.base.type.is_union:
        return expr
    return None
