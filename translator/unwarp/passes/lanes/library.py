"""The types and functions of the lanes library, as IR."""

from unwarp.analysis.uniformity import Shape
from unwarp.ir.nodes import Call, Expr, Intrinsic, Role
from unwarp.ir.types import BOOL, VOID, Library, Type, innermost, with_innermost

MASK = Library("Mask")
AUTO = Library("auto")


def lanes_of(element: Type) -> Type:
    return MASK if element == BOOL else Library("Lanes", element)


def shaped(type_: Type, shape: Shape) -> Type:
    """The type that holds a gang's values of `type_`."""
    if not shape.is_varying:
        return type_
    if shape is not Shape.LANES:
        return Library(shape.name.capitalize(), type_)
    return with_innermost(type_, lanes_of(innermost(type_)))


def shape_of(value: Expr) -> Shape:
    if not isinstance(value.type, Library):
        return Shape.GANG
    return {"Ramp": Shape.RAMP, "Stepped": Shape.STEPPED}.get(value.type.name, Shape.LANES)


def is_varying(value: Expr) -> bool:
    return shape_of(value).is_varying


def call(name: str, *arguments: Expr, result: Type = VOID, of: Type | int | None = None) -> Call:
    """`of` is the template argument."""
    return Call(Intrinsic(name, Role.LIBRARY), arguments, result, () if of is None else (of,))


def any_lane(mask: Expr) -> Expr:
    return call("any", mask, result=BOOL)
