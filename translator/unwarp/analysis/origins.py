"""What goes into a value, through any assignment to the variables that it names."""

from collections import defaultdict

from unwarp.analysis.usage import written_symbol
from unwarp.ir import walk
from unwarp.ir.nodes import Assign, Body, Builtin, Declare, Expr, Symbol, Var


class Origins:
    def __init__(self, body: Body) -> None:
        self._values: dict[Symbol | None, list[Expr]] = defaultdict(list)
        for stmt in walk.statements(body):
            if isinstance(stmt, Assign | Declare) and stmt.value is not None:
                self._values[written_symbol(stmt) or walk.declared_symbol(stmt)].append(stmt.value)
        self._block_axes = _block_indices(list(walk.all_expressions(body)))

    def of(self, roots: list[Expr]) -> list[Expr]:
        found: list[Expr] = []
        seen: set[Symbol] = set()
        pending = list(roots)
        while pending:
            found.append(expr := pending.pop())
            pending += walk.operands(expr)
            if isinstance(expr, Var) and expr.symbol not in seen:
                seen.add(expr.symbol)
                pending += self._values[expr.symbol]
        return found

    def is_for_one_block(self, place: Expr) -> bool:
        """Otherwise other blocks use it too, so it is likely to be in the cache."""
        return _block_indices(self.of(walk.address_operands(place))) == self._block_axes


def _block_indices(parts: list[Expr]) -> set[Expr]:
    return {e for e in parts if isinstance(e, Builtin) and e.variable == "blockIdx"}
