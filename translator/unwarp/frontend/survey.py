"""Looks through a kernel's original text for what its reference has to allow for."""

from collections.abc import Iterator

from clang.cindex import Cursor, CursorKind, SourceLocation, TypeKind

from unwarp.frontend import libclang
from unwarp.frontend.program import Program
from unwarp.frontend.reach import Reach, is_indirect_call, is_volatile_access
from unwarp.frontend.text import Texts
from unwarp.ir.interface import HEAP
from unwarp.ir.unit import Conversion, Extent, Survey

_FLOATS = (TypeKind.FLOAT, TypeKind.DOUBLE)
_INTEGERS = frozenset(
    getattr(TypeKind, name)
    for name in (
        *("CHAR_S", "CHAR_U", "SCHAR", "UCHAR", "SHORT", "USHORT"),
        *("INT", "UINT", "LONG", "ULONG", "LONGLONG", "ULONGLONG"),
    )
)
_END_WITH_AN_OPERAND = (
    *(CursorKind.BINARY_OPERATOR, CursorKind.COMPOUND_ASSIGNMENT_OPERATOR),
    *(CursorKind.UNARY_OPERATOR, CursorKind.CONDITIONAL_OPERATOR),
    *(CursorKind.CSTYLE_CAST_EXPR, CursorKind.UNEXPOSED_EXPR),
)


def survey(program: Program, kernel: Cursor) -> Survey:
    reach = Reach(kernel, program)
    return Survey(
        next(filter(None, map(_side_effect, reach.cursors)), None),
        any(map(is_volatile_access, reach.cursors)),
        tuple(
            (place, frozenset(_conversions(inside, program.texts)))
            for definition, inside in reach.definitions.items()
            if (place := libclang.spelling_position(definition.extent.end))
        ),
    )


def _side_effect(cursor: Cursor) -> str | None:
    if cursor.kind in (CursorKind.CXX_NEW_EXPR, CursorKind.CXX_DELETE_EXPR):
        return HEAP
    if is_indirect_call(cursor):
        return "a call through a pointer"
    is_heap_call = cursor.kind == CursorKind.CALL_EXPR and cursor.spelling in ("malloc", "free")
    return HEAP if is_heap_call and libclang.is_library(cursor.referenced) else None


def _conversions(cursors: list[Cursor], texts: Texts) -> Iterator[Conversion]:
    """Those whose operand can be wrapped in a call. Even a written cast holds an implicit one."""
    for cursor in cursors:
        if cursor.kind != CursorKind.UNEXPOSED_EXPR:
            continue
        integer = cursor.type.get_canonical()
        operands = libclang.expression_children(cursor) if integer.kind in _INTEGERS else []
        if len(operands) != 1 or operands[0].type.get_canonical().kind not in _FLOATS:
            continue
        start, end = operands[0].extent.start, operands[0].extent.end
        if cursor.extent == operands[0].extent and _is_outside_macros(operands[0]):
            operand = Extent(texts.file(start.file.name), start.offset, end.offset)
            yield Conversion(operand, integer.spelling.removeprefix("const "))


def _is_outside_macros(operand: Cursor) -> bool:
    """Whether its text starts and ends where it does. Macros in between do no harm."""
    last = operand
    while last.kind in _END_WITH_AN_OPERAND and (inner := libclang.expression_children(last)):
        last = inner[-1]
    return _is_as_written(operand.extent.start) and _is_as_written(last.location)


def _is_as_written(location: SourceLocation) -> bool:
    return location.file is not None and libclang.spelling_position(location) == (
        location.file.name,
        location.offset,
    )
