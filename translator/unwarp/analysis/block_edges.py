"""Whether a kernel can tell where, along x, one block ends and the next begins.

One that only ever uses blockIdx.x * blockDim.x + threadIdx.x cannot. Neighbouring blocks may then
run as one long row, with threadIdx.x counting on through them.
"""

from dataclasses import dataclass

from unwarp.analysis.usage import find_usage
from unwarp.ir import walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import (
    Barrier,
    Binary,
    Body,
    Builtin,
    Call,
    Cast,
    Declare,
    Expr,
    Role,
    Storage,
    Symbol,
    Var,
)
from unwarp.ir.types import INT, is_integer, size_of

ANY_WIDTH = 0
_MOST_THREADS = 1024
_TELLING_ROLES = (Role.WARP, Role.LOCKSTEP, Role.ASSERTION)
_SHARED = (Storage.SHARED, Storage.DYNAMIC_SHARED)


@dataclass(frozen=True, slots=True)
class _Terms:
    """What a sum holds that depends on the block's edges."""

    threads: int = 0  # How many times threadIdx.x.
    starts: int = 0  # How many times blockIdx.x * the width.
    is_block_index: bool = False  # It is blockIdx.x and no more.
    is_block_size: bool = False

    @property
    def is_blind(self) -> bool:
        return self.threads == self.starts and not self.is_block_index


def joinable_width(body: Body) -> int | None:
    """The blockDim.x for which blocks may be joined, or ANY_WIDTH. None if they never may."""
    edges = _Edges(body)
    for stmt in walk.statements(body):
        if isinstance(stmt, Barrier):
            return None
        if isinstance(stmt, Declare) and stmt.value and edges.usage.is_fixed(stmt.symbol):
            edges.variables[stmt.symbol] = edges.terms(stmt.value)
        else:
            edges.use(*walk.expressions(stmt))
    widths = edges.widths - {ANY_WIDTH}
    return None if edges.are_seen or len(widths) > 1 else max(widths, default=ANY_WIDTH)


class _Edges:
    def __init__(self, body: Body) -> None:
        self.usage = find_usage(body)
        self.variables: dict[Symbol, _Terms] = {}
        self.widths: set[int] = set()
        self.are_seen = False

    def use(self, *values: Expr) -> None:
        for value in values:
            if not self.terms(value).is_blind:
                self.are_seen = True

    def terms(self, expr: Expr) -> _Terms:
        match expr:
            case Builtin("threadIdx", "x"):
                return _Terms(threads=1)
            case Builtin(name, "x"):
                return _Terms(is_block_index=name == "blockIdx", is_block_size=name == "blockDim")
            case Var(symbol):
                self.are_seen |= symbol.storage in _SHARED
                return self.variables.get(symbol, _Terms())
            case Cast(operand) if is_integer(expr.type) and size_of(expr.type) >= INT.size:
                return self._converted(operand, expr)
            case Binary("+", left, right):
                a, b = self.terms(left), self.terms(right)
                self.are_seen |= a.is_block_index or b.is_block_index
                return _Terms(a.threads + b.threads, a.starts + b.starts)
            case Binary("*", left, right):
                return self._product(left, right)
            case Call(callee, (left, right)) if callee.name in ("__mul24", "__umul24"):
                return self._product(left, right)
            case Call():
                self.are_seen |= expr.role in _TELLING_ROLES
        self.use(*walk.operands(expr))
        return _Terms()

    def _converted(self, operand: Expr, cast: Expr) -> _Terms:
        """Half of the global index, plus something else, may wrap where the whole would not."""
        terms = self.terms(operand)
        if terms.is_blind and is_integer(operand.type) and not terms.is_block_size:
            return _Terms()
        while isinstance(operand, Cast):
            operand = operand.operand
        is_sum = isinstance(operand, Var) or (
            isinstance(operand, Binary) and operand.operator == "+"
        )
        self.are_seen |= is_sum and not terms.is_blind and size_of(cast.type) > INT.size
        return terms

    def _product(self, left: Expr, right: Expr) -> _Terms:
        first, second = self.terms(left), self.terms(right)
        for index, factor, size in ((first, second, right), (second, first, left)):
            width = ANY_WIDTH if factor.is_block_size else constant_value(size) or None
            if index.is_block_index and width is not None and 0 <= width <= _MOST_THREADS:
                self.widths.add(width)
                return _Terms(starts=1)
        self.are_seen |= not (first.is_blind and second.is_blind)
        return _Terms()
