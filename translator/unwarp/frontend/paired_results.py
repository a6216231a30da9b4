"""Maths functions that return a result through a pointer, as a pure call for each result.

The variables that receive the results then need no address, and stay in registers.
"""

from unwarp.frontend.context import Context
from unwarp.frontend.library_names import PAIRED_RESULTS, SINES_AND_COSINES
from unwarp.ir import build
from unwarp.ir.nodes import Call, Const, Expr, Intrinsic, Role
from unwarp.ir.types import DOUBLE, FLOAT, INT, VOID, Number


def maths(stem: str, *operands: Expr) -> Expr:
    """A call to the library function for the first operand's type."""
    type_ = operands[0].type
    assert isinstance(type_, Number)
    names = [operand.type.name for operand in operands if isinstance(operand.type, Number)]
    signature = f"{type_.name}({', '.join(names)})"
    return Call(Intrinsic(stem + "f" * (type_ == FLOAT), Role.PURE, signature), operands, type_)


def lower(context: Context, name: str, values: list[Expr]) -> Expr | None:
    """None for any other function."""
    stem = PAIRED_RESULTS.get(name)
    if stem is None or values[0].type not in (FLOAT, DOUBLE):
        return None
    number = context.freeze(values[0], "number")
    places = [context.freeze_address(build.dereference(pointer)) for pointer in values[1:]]
    if stem in SINES_AND_COSINES:
        for place, part in zip(places, SINES_AND_COSINES[stem], strict=True):
            context.assign(place, maths(part, number))
        return Const(0, VOID)
    zero = build.zero(number.type)
    is_finite = build.binary("<", maths("fabs", number), Const(float("inf"), number.type))
    if stem == "modf":
        whole = context.freeze(maths("trunc", number), "whole")
        context.assign(places[0], whole)
        is_whole = build.binary("==", number, whole)
        return maths(
            "copysign", build.select(is_whole, zero, build.binary("-", number, whole)), number
        )
    has_exponent = build.binary("&&", is_finite, build.binary("!=", number, zero))
    found = build.binary("+", maths("logb", number), Const(1.0, number.type))
    exponent = context.freeze(build.cast(build.select(has_exponent, found, zero), INT), "exponent")
    context.assign(places[0], exponent)
    return maths("ldexp", number, build.binary("-", build.ZERO, exponent))
