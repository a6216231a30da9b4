"""Evaluates integer expressions whose operands are all constant."""

import operator
from collections.abc import Callable

from unwarp.ir.nodes import Binary, Cast, Const, Expr, Select, Unary, Var
from unwarp.ir.types import Number, is_float

_UNARY: dict[str, Callable[[int], int]] = {
    "-": operator.neg,
    "~": operator.invert,
    "!": operator.not_,
}
_BINARY: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def constant_value(expr: Expr) -> int | None:
    if not isinstance(expr.type, Number) or expr.type.is_float:
        return None
    value = _evaluate(expr)
    return None if value is None else expr.type.wrap(int(value))


def _evaluate(expr: Expr) -> int | None:
    match expr:
        case Const(int(value)):
            return value
        case Cast(operand):
            return constant_value(operand)
        case Unary(symbol, operand) if (inner := constant_value(operand)) is not None:
            return _UNARY[symbol](inner)
        case Select(condition, if_true, if_false):
            holds = constant_value(condition)
            return None if holds is None else constant_value(if_true if holds else if_false)
        case Binary("==" | "!=" as symbol, Var() as left, right) if left == right:
            return None if is_float(left.type) else symbol == "=="  # As inlining may leave it.
        case Binary(symbol, left, right):
            return _evaluate_binary(symbol, constant_value(left), constant_value(right))
    return None


def _evaluate_binary(symbol: str, left: int | None, right: int | None) -> int | None:
    if symbol in ("&&", "||"):
        deciding = int(symbol == "||")
        if deciding in (left, right):
            return deciding
        return None if None in (left, right) else left
    if left is None or right is None:
        return None
    if symbol in ("/", "%"):
        if left < 0 or right <= 0:  # Python and C round these differently.
            return None
        return left // right if symbol == "/" else left % right
    if symbol in ("<<", ">>"):
        if not 0 <= right < 64:
            return None
        return left << right if symbol == "<<" else left >> right
    return _BINARY[symbol](left, right)
