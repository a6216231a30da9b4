"""Lowers conversions. libclang does not say what kind a cast is, so the two types decide."""

from clang.cindex import Cursor, CursorKind

from unwarp.frontend import expressions, libclang, objects
from unwarp.frontend.context import Context
from unwarp.frontend.errors import InexpressibleError
from unwarp.ir import build
from unwarp.ir.nodes import AddressOf, Const, Expr, Member
from unwarp.ir.types import BOOL, BYTE, INT, VOID, Field, Pointer, Record, Type, is_scalar

KINDS = frozenset(
    {
        CursorKind.CSTYLE_CAST_EXPR,
        CursorKind.CXX_FUNCTIONAL_CAST_EXPR,
        CursorKind.CXX_STATIC_CAST_EXPR,
        CursorKind.CXX_CONST_CAST_EXPR,
        CursorKind.CXX_REINTERPRET_CAST_EXPR,
    }
)


def operand_of(cast: Cursor) -> Cursor:
    return libclang.children(cast)[-1]


def is_to_reference(cast: Cursor) -> bool:
    """A cast to a value reads its operand first, through an implicit cast."""
    return expressions.is_lvalue(operand_of(cast))


def explicit(context: Context, cursor: Cursor, as_place: bool) -> Expr:
    operand, type_ = operand_of(cursor), context.type_of(cursor)
    reinterprets = cursor.kind == CursorKind.CXX_REINTERPRET_CAST_EXPR
    if type_ == VOID:
        expressions.discard(context, operand)
        return Const(0, VOID)
    if is_to_reference(cursor) or not is_scalar(type_):
        address = build.address_of(expressions.place(context, operand))
        if reinterprets:
            return build.dereference(build.cast(address, Pointer(type_)))
        return build.dereference(_convert_pointer(context, address, Pointer(type_), False))
    if as_place and cursor.type.get_canonical().is_const_qualified():  # (const T&)x
        return expressions.place(context, operand)
    if operand.kind == CursorKind.INIT_LIST_EXPR:
        return objects.temporary(context, operand)
    if reinterprets:
        result = build.cast(expressions.value(context, operand), type_)
    else:
        result = expressions.value(context, operand, type_)
    return context.freeze(result, "temporary") if as_place else result


def convert(context: Context, value: Expr, type_: Type) -> Expr:
    if isinstance(value.type, Pointer) and isinstance(type_, Pointer):
        return _convert_pointer(context, value, type_, not isinstance(value, AddressOf))
    if not is_scalar(type_):
        raise InexpressibleError("a converting constructor in a braced list")
    return build.cast(value, type_)


def to_class(context: Context, place: Expr, wanted: Record) -> Expr:
    """The place as its own class or as a base of it."""
    if not isinstance(place.type, Record):
        raise InexpressibleError(f"a braced list that makes a '{wanted.name}'")
    return context.types.subobject(place, wanted)


def _convert_pointer(context: Context, pointer: Expr, type_: Pointer, may_be_null: bool) -> Expr:
    assert isinstance(pointer.type, Pointer)
    source, target = pointer.type.target, type_.target
    if not (isinstance(source, Record) and isinstance(target, Record)):
        return build.cast(pointer, type_)
    if (path := context.types.path(source, target)) is not None:
        place = build.dereference(pointer)
        for member in path:
            place = Member(place, member)
        moved = build.address_of(place)
    elif (path := context.types.path(target, source)) is not None and _offset(path):
        start = build.index(build.cast(pointer, Pointer(BYTE)), Const(-_offset(path), INT))
        moved = build.cast(build.address_of(start), type_)
    else:
        return build.cast(pointer, type_)
    if may_be_null and _offset(path):
        return build.select(build.cast(pointer, BOOL), moved, build.zero(type_))
    return moved


def _offset(path: tuple[Field, ...]) -> int:
    return sum(member.offset for member in path)
