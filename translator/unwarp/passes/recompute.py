"""Computes cheap values again in each phase that reads them, so that threads need not keep them.

phase { int t = threadIdx.x; }  phase { a[t] = 0; }   ->   phase { int t = threadIdx.x; a[t] = 0; }
"""

from collections.abc import Set
from dataclasses import replace

from unwarp.analysis.usage import find_usage
from unwarp.ir import walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import (
    AddressOf,
    Binary,
    Body,
    Builtin,
    Call,
    Cast,
    Const,
    Declare,
    Expr,
    Phase,
    Role,
    Stmt,
    Storage,
    Symbol,
    Unary,
    Var,
)
from unwarp.ir.types import is_float

_MOST_OPERATIONS = 12


def recompute_cheap_values(
    body: Body, counters: Set[Symbol] = frozenset(), most_operations: int = _MOST_OPERATIONS
) -> Body:
    """`counters` are the block's, and change only in the steps of the loops that declare them."""
    if sum(isinstance(stmt, Phase) for stmt in walk.statements(body)) < 2:
        return body
    return walk.rewrite(body, _Recomputation(body, counters, most_operations).statement)


class _Recomputation:
    def __init__(self, body: Body, counters: Set[Symbol], most_operations: int) -> None:
        self._most_operations = most_operations
        self._usage = find_usage(body)
        self._in_phases = {
            stmt
            for phase in walk.statements(body)
            if isinstance(phase, Phase)
            for stmt in walk.statements(phase.body)
        }
        # Of the variables that have one value in all the phases that can see them.
        self._costs: dict[Symbol, int] = dict.fromkeys(counters, 0)
        self._cheap: dict[Symbol, Declare] = {}  # In the order of declaration.

    def statement(self, stmt: Stmt) -> list[Stmt]:
        if isinstance(stmt, Phase):
            return [self._phase(stmt)]
        symbol = None if stmt in self._in_phases else walk.declared_symbol(stmt)
        if symbol is not None and self._usage.is_fixed(symbol):
            self._costs[symbol] = 0
        return [stmt]

    def _phase(self, phase: Phase) -> Phase:
        earlier = list(self._cheap.values())
        for stmt in phase.body:
            if isinstance(stmt, Declare) and stmt.value and self._usage.is_fixed(stmt.symbol):
                cost = self._cost(stmt.value)
                if cost <= self._most_operations:
                    self._costs[stmt.symbol], self._cheap[stmt.symbol] = cost, stmt
        wanted: set[Symbol] = set()
        kept: list[Stmt] = []
        for stmt in reversed(
            [*(replace(again, span=phase.span) for again in earlier), *phase.body]
        ):
            is_cheap = isinstance(stmt, Declare) and stmt.symbol in self._cheap
            if not is_cheap or walk.declared_symbol(stmt) in wanted:
                wanted.update(walk.mentioned_symbols([stmt]))
                kept.append(stmt)
        return replace(phase, body=tuple(reversed(kept)))

    def _cost(self, expr: Expr) -> int:
        """More than is allowed if it reads memory, or a variable that changes."""
        too_much = self._most_operations + 1
        match expr:
            case _ if is_float(expr.type):
                return too_much
            case Const() | Builtin():
                return 0
            case Var(symbol):
                return (
                    0 if symbol.storage is Storage.ARGUMENT else self._costs.get(symbol, too_much)
                )
            case AddressOf(place):
                root = walk.root_symbol(place)
                is_local = root is not None and root.storage is Storage.LOCAL
                return (
                    too_much if is_local else 1 + sum(map(self._cost, walk.address_operands(place)))
                )
            case Binary("/" | "%") if constant_value(expr.right) is None:
                return too_much
            case Cast(operand):
                return self._cost(operand)
            case Binary() | Unary() | Call(role=Role.GANG):
                return 1 + sum(map(self._cost, walk.operands(expr)))
        return too_much
