"""Uses the fact that a gang along a row starts at a multiple of its width.

warp = threadIdx.x / 32;   ->   warp = first_lane(threadIdx.x) / 32;          the same in all lanes
lane = threadIdx.x % 32;   ->   lane = aligned_remainder(threadIdx.x, 32);    still a ramp
"""

from dataclasses import dataclass
from math import inf

from unwarp.analysis.usage import find_usage
from unwarp.ir import build, walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import (
    ALIGNED_REMAINDER,
    FIRST_LANE,
    Binary,
    Body,
    Builtin,
    Call,
    Cast,
    Const,
    Declare,
    Expr,
    Stmt,
    Storage,
    Symbol,
    Var,
)
from unwarp.ir.types import INT, UINT, Number, is_integer, size_of

_MOST_THREADS = 1024
_LONGEST_ROW = 1 << 30  # Of a grid that `has_whole_warps`.
_LARGEST_INT = (1 << 31) - 1
_ROW_START = {Builtin("blockIdx", "x"), Builtin("blockDim", "x")}


@dataclass(frozen=True, slots=True)
class _Known:
    """Of an integer that is uniform, or that is a ramp."""

    is_aligned: bool  # In its first lane, it is a multiple of the width.
    is_ramp: bool = False
    largest: float = inf  # If this fits an int, the value is not negative either.


def align_gangs(body: Body, width: int, *, has_whole_warps: bool) -> tuple[Body, int]:
    """Also gives the number of expressions that gained by it."""
    alignment = _Alignment(body, width, has_whole_warps)
    return walk.rewrite(body, alignment.statement), alignment.gains


class _Alignment:
    def __init__(self, body: Body, width: int, has_whole_warps: bool) -> None:
        self._usage = find_usage(body)
        self._width, self._has_whole_warps = width, has_whole_warps
        self._variables: dict[Symbol, _Known | None] = {}
        self.gains = 0

    def statement(self, stmt: Stmt) -> list[Stmt]:
        if any(isinstance(e, Binary) and e.operator in "/%&>>" for e in walk.parts(stmt)):
            stmt = walk.map_expressions(stmt, self._rewrite)
        if isinstance(stmt, Declare) and stmt.value and self._usage.is_fixed(stmt.symbol):
            self._variables[stmt.symbol] = self._known(stmt.value)
        return [stmt]

    def _rewrite(self, expr: Expr) -> Expr:
        expr = walk.map_operands(expr, self._rewrite)
        if not isinstance(expr, Binary) or not (divisor := self._divisor(expr)):
            return expr
        known = self._known(expr.left)
        if known is None or not known.is_ramp or not known.is_aligned:
            return expr
        assert isinstance(expr.type, Number)
        if expr.operator in "/%" and expr.type.is_signed and known.largest > _LARGEST_INT:
            return expr  # Negative quotients round the other way.
        self.gains += 1
        if expr.operator in ("/", ">>"):
            start = Call(FIRST_LANE, (expr.left,), expr.type)
            return Binary(expr.operator, start, expr.right, expr.type)
        remainder = Call(ALIGNED_REMAINDER, (expr.left, Const(divisor, UINT)), UINT)
        return build.cast(remainder, expr.type)

    def _divisor(self, expr: Binary) -> int | None:
        """What the operation divides by, if that is a multiple of the width."""
        operand = constant_value(expr.right) if is_integer(expr.type) else None
        if operand is None or operand <= 0:
            return None
        divisor = {"/": operand, "%": operand}.get(expr.operator)
        if expr.operator == ">>":
            divisor = 1 << min(operand, 31)
        elif expr.operator == "&" and operand & (operand + 1) == 0:
            divisor = operand + 1
        return divisor if divisor and divisor % self._width == 0 and divisor <= 1 << 30 else None

    def _known(self, expr: Expr) -> _Known | None:
        if not is_integer(expr.type) or size_of(expr.type) < INT.size:
            return None
        if (value := constant_value(expr)) is not None:
            return _Known(value % self._width == 0, largest=value if value >= 0 else inf)
        match expr:
            case Builtin():
                return self._builtin(expr)
            case Var(symbol) if symbol.storage is Storage.ARGUMENT:
                return _Known(False)
            case Var(symbol):
                return self._variables.get(symbol)
            case Cast(operand):
                return self._known(operand)
            case Call(callee, (_, Const(divisor))) if callee == ALIGNED_REMAINDER:
                return _Known(True, True, divisor - 1)
            case Binary("/" | ">>", Call(callee, (ramp,))) if callee == FIRST_LANE:
                whole = self._known(ramp)
                return whole and _Known(False, False, whole.largest / self._width)
            case Binary("+" | "*"):
                return self._combined(expr)
        return None

    def _builtin(self, builtin: Builtin) -> _Known:
        is_x = builtin.axis == "x"
        if builtin.variable == "threadIdx":
            return _Known(is_x, is_x, _MOST_THREADS - 1)
        if builtin.variable == "blockDim":
            return _Known(is_x and self._has_whole_warps, largest=_MOST_THREADS)
        return _Known(False, largest=inf if is_x else 1 << 16)

    def _combined(self, expr: Binary) -> _Known | None:
        left, right = self._known(expr.left), self._known(expr.right)
        if left is None or right is None:
            return None
        if expr.operator == "+":
            is_aligned, ramps = left.is_aligned and right.is_aligned, left.is_ramp + right.is_ramp
            # A ramp that is not aligned may wrap within the gang, and be none once it is widened.
            is_known = ramps == 0 or (ramps == 1 and is_aligned)
            return (
                _Known(is_aligned, ramps == 1, left.largest + right.largest) if is_known else None
            )
        if left.is_ramp or right.is_ramp:
            return None
        largest = inf if inf in (left.largest, right.largest) else left.largest * right.largest
        if self._has_whole_warps and {_uncast(expr.left), _uncast(expr.right)} == _ROW_START:
            largest = _LONGEST_ROW
        return _Known(left.is_aligned or right.is_aligned, False, largest)


def _uncast(expr: Expr) -> Expr:
    return expr.operand if isinstance(expr, Cast) else expr
