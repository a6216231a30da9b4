"""Takes a condition apart into those that must all hold."""

from collections.abc import Iterator

from unwarp.analysis.affine import Affine
from unwarp.ir import build, walk
from unwarp.ir.nodes import AddressOf, Binary, Cast, Expr, Unary, Var


def conjuncts(condition: Expr, affine: Affine, *, holds: bool = True) -> Iterator[Expr]:
    """With `holds` false, those of its negation."""
    match condition:
        case Unary("!", operand):
            yield from conjuncts(operand, affine, holds=not holds)
        case Binary(operator, left, right) if operator == ("&&" if holds else "||"):
            yield from conjuncts(left, affine, holds=holds)
            yield from conjuncts(right, affine, holds=holds)
        case Var(symbol) if symbol in affine.definitions and is_steady(condition, affine):
            yield from conjuncts(affine.definitions[symbol], affine, holds=holds)
        case _:
            yield condition if holds else build.negate(condition)


def is_steady(expr: Expr, affine: Affine) -> bool:
    """Whether it combines values that have forms, and so is the same whenever it is evaluated."""
    if affine.of(expr) is not None:
        return True
    match expr:
        case Var(symbol):
            return symbol in affine.definitions and is_steady(affine.definitions[symbol], affine)
        case Binary() | Unary() | Cast():
            return all(is_steady(operand, affine) for operand in walk.operands(expr))
        case AddressOf(place) if walk.root_symbol(place) is None:
            return all(is_steady(operand, affine) for operand in walk.address_operands(place))
    return False
