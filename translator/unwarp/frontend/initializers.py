"""Reads braced lists. libclang shows them as written: with braces left out, and designators."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from clang.cindex import Cursor, CursorKind

from unwarp.frontend import expressions, libclang
from unwarp.frontend.context import Context
from unwarp.frontend.errors import InexpressibleError
from unwarp.frontend.type_table import is_reference
from unwarp.ir import build, walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import Const, Expr, Index, Member, Var
from unwarp.ir.types import INT, VOID, Array, Field, Record, innermost, is_scalar, size_of


@dataclass(frozen=True, slots=True)
class Given:
    """A part of the object, and the expression that initializes it."""

    place: Expr
    source: Cursor
    is_reference: bool = False


@dataclass(frozen=True, slots=True)
class Omitted:
    """A part that the list leaves out: for an array, its elements from `start` on."""

    place: Expr
    start: int = 0


def read_list(context: Context, place: Expr, braces: Cursor) -> Iterator[Given | Omitted]:
    items = deque(libclang.expression_children(braces))
    if len(items) == 1 and _initializes_whole(context, place, items[0]):
        yield Given(place, items[0])
    elif is_scalar(place.type):
        yield from read_list(context, place, items[0]) if items else [Omitted(place)]
    else:
        yield from _read_parts(context, place, items)
        if items:
            raise InexpressibleError("designators that are out of order")


def constant_contents(context: Context, type_: Array, source: Cursor) -> tuple[Expr, ...] | None:
    """The elements of an array of numbers, if its initializer gives only constants."""
    braces = expressions.unwrapped(source)
    if braces.kind != CursorKind.INIT_LIST_EXPR:
        return None
    element = innermost(type_)
    contents: list[Expr] = [build.zero(element)] * (size_of(type_) // size_of(element))
    for part in read_list(context, Var(build.temporary("table", type_)), braces):
        if isinstance(part, Omitted):
            continue
        if part.place.type != element:
            return None
        effects, value = context.branch(partial(expressions.value, context, part.source))
        if effects or any(isinstance(e, Var) for e in walk.subexpressions([value])):
            return None
        if (folded := expressions.constant(context, part.source)) is None:
            return None
        stored = build.cast(
            value if isinstance(value, Const) and not value.name else folded, element
        )
        if not isinstance(stored, Const):
            return None
        contents[_offset(part.place) // size_of(element)] = stored
    return tuple(contents)


def default_initializer(declaration: Cursor) -> Cursor | None:
    """What follows `=` in the declaration of a field."""
    text = libclang.printed(declaration)
    has_one = " = " in text or text.endswith("}")
    parts = libclang.expression_children(declaration)
    return parts[-1] if has_one and parts else None


def _offset(place: Expr) -> int:
    if not isinstance(place, Index):
        return 0
    return _offset(place.base) + (constant_value(place.index) or 0) * size_of(place.type)


def _initializes_whole(context: Context, place: Expr, item: Cursor) -> bool:
    """Whether the item is a value for the place, rather than for the first of its parts."""
    if item.kind == CursorKind.INIT_LIST_EXPR or _designator(context, item):
        return False
    if isinstance(place.type, Array):
        is_string = expressions.unwrapped(item).kind == CursorKind.STRING_LITERAL
        return is_string and is_scalar(place.type.element) and size_of(place.type.element) == 1
    if not isinstance(place.type, Record) or not is_aggregate(context, place.type):
        return True
    given = context.type_of(item)
    return isinstance(given, Record) and context.types.path(given, place.type) is not None


def is_aggregate(context: Context, record: Record) -> bool:
    return all(
        method.is_default_method() or method.is_deleted_method()
        for method in context.types.facts(record).methods
        if method.kind == CursorKind.CONSTRUCTOR
    )


def _designator(context: Context, item: Cursor) -> Cursor | None:
    if item.kind != CursorKind.UNEXPOSED_EXPR or context.type_of(item) != VOID:
        return None
    parts = libclang.children(item)
    if len(parts) != 2 or parts[0].kind != CursorKind.MEMBER_REF:
        raise InexpressibleError("a nested or an array designator")
    return parts[0].referenced


def _read_parts(context: Context, place: Expr, items: deque[Cursor]) -> Iterator[Given | Omitted]:
    if isinstance(place.type, Array):
        for position in range(place.type.count or 0):
            if not items:
                yield Omitted(place, position)
                return
            yield from _read_part(context, build.index(place, Const(position, INT)), items)
        return
    assert isinstance(place.type, Record)
    context.types.require_layout(place.type)
    declarations = context.types.facts(place.type).members
    if place.type.is_union:
        yield Omitted(place)
    for member in place.type.fields:
        if items and _is_next(context, member, declarations, items):
            if member in declarations and is_reference(declarations[member].type):
                yield Given(Member(place, member), items.popleft(), is_reference=True)
            else:
                yield from _read_part(context, Member(place, member), items)
            if place.type.is_union:
                return
        elif not place.type.is_union:
            yield Omitted(Member(place, member))


def _is_next(
    context: Context, member: Field, declarations: dict[Field, Cursor], items: deque[Cursor]
) -> bool:
    """Whether the next item is the member's. If a designator says so, drops the designator."""
    designated = _designator(context, items[0])
    if designated is None:
        return True
    if member not in declarations or declarations[member] != designated:
        return False
    items[0] = libclang.children(items[0])[1]
    return True


def _read_part(context: Context, place: Expr, items: deque[Cursor]) -> Iterator[Given | Omitted]:
    if items[0].kind == CursorKind.INIT_LIST_EXPR:
        if isinstance(place.type, Record) and not is_aggregate(context, place.type):
            yield Given(place, items.popleft())
        else:
            yield from read_list(context, place, items.popleft())
    elif _initializes_whole(context, place, items[0]):
        yield Given(place, items.popleft())
    else:
        yield from _read_parts(context, place, items)
