"""Reports what the device's compiler has and unwarp lacks, so that it does not pass for a typo."""

import re
from collections.abc import Iterator
from dataclasses import replace

from clang.cindex import Cursor, CursorKind, TypeKind

from unwarp.frontend import libclang
from unwarp.frontend.xpu.code import DeviceCode
from unwarp.source.diagnostics import Diagnostic

_UNKNOWN_INTRINSIC = re.compile(
    r"undeclared identifier '(__builtin_xpu\w+|primitive_\w+|s?v\w+_(?:b?float|u?int)\d+x\d+\w*)'"
)
_OPERATIONS = (
    *(CursorKind.BINARY_OPERATOR, CursorKind.COMPOUND_ASSIGNMENT_OPERATOR),
    *(CursorKind.UNARY_OPERATOR, CursorKind.ARRAY_SUBSCRIPT_EXPR, CursorKind.INIT_LIST_EXPR),
)


def as_lacking(diagnostic: Diagnostic) -> Diagnostic:
    """Any other diagnostic stays as it is."""
    remedy = "write it with the calls that docs/xpu-input.md lists, or define it in a header"
    if diagnostic.code == "unsupported-api":
        return replace(diagnostic, remedy=remedy)
    if found := _UNKNOWN_INTRINSIC.search(diagnostic.message):
        cause = f"unwarp does not provide '{found[1]}'"
        return Diagnostic("unsupported-api", cause, remedy, diagnostic.span)
    return diagnostic


def half_lane_operations(code: DeviceCode) -> Iterator[Diagnostic]:
    """Our vectors of 16-bit floats hold bits, so C++'s operators would give wrong answers."""
    for operation in filter(_works_on_half_lanes, code.cursors(*_OPERATIONS)):
        cause = "a vector of 16-bit floats works only with intrinsics here"
        remedy = "call one such as vvadd_float16x32, or store the vector and use its elements"
        yield Diagnostic("unsupported-api", cause, remedy, code.span(operation))


def _works_on_half_lanes(operation: Cursor) -> bool:
    operands = libclang.expression_children(operation)
    if operation.kind == CursorKind.INIT_LIST_EXPR:
        return _has_half_lanes(operation) and not all(map(_keeps_its_value, operands))
    if not any(map(_has_half_lanes, operands)):
        return False
    if operation.kind == CursorKind.UNARY_OPERATOR:
        return libclang.unary_operator(operation) != "&"
    return operation.kind != CursorKind.BINARY_OPERATOR or operation.spelling not in ("=", ",")


def _keeps_its_value(initializer: Cursor) -> bool:
    return _has_half_lanes(initializer) or libclang.evaluate(initializer) == 0


def _has_half_lanes(expression: Cursor) -> bool:
    type_ = expression.type.get_canonical()
    return bool(type_.kind == TypeKind.VECTOR and type_.element_type.kind == TypeKind.CHAR16)
