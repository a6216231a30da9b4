"""Looks at a flag before raising it, so that cores do not take its cache line from each other.

*changed = 1;   ->   if (*changed != 1) *changed = 1;
"""

from unwarp.ir import build, walk
from unwarp.ir.nodes import Assign, Body, Const, Expr, If, Stmt, Storage, Var
from unwarp.ir.types import BOOL, BYTE, Pointer, is_integer


def spare_stores(body: Body) -> Body:
    def change(stmt: Stmt) -> Stmt:
        match stmt:
            case Assign(place, Const() as value) if is_integer(value.type) and _is_flag(place):
                return If(_differs(place, value), (stmt,), (), stmt.span)
        return walk.map_bodies(stmt, spare_stores)

    return tuple(map(change, body))


def _differs(place: Expr, value: Const) -> Expr:
    if place.type == BOOL:  # Before its first store, it may hold any byte.
        place = build.dereference(build.cast(build.address_of(place), Pointer(BYTE)))
    return build.binary("!=", place, build.cast(value, place.type))


def _is_flag(place: Expr) -> bool:
    """Whether it is one place in global memory for the whole grid."""
    root = walk.root_symbol(place)
    if root is not None and root.storage is not Storage.GLOBAL:
        return False
    return all(
        isinstance(operand, Const)
        or (isinstance(operand, Var) and operand.symbol.storage is Storage.ARGUMENT)
        for operand in walk.address_operands(place)
    )
