"""Finds the locals that the sanitizer should watch, and whose declarations can safely be edited.

These are arrays, classes that hold arrays, and numbers that may be read before they are set.
"""

import re
from collections.abc import Iterator

from clang.cindex import Cursor, CursorKind, Type, TypeKind

from unwarp.frontend import libclang
from unwarp.frontend.text import Texts
from unwarp.ir.unit import Extent, Local

_LABELS = (CursorKind.CASE_STMT, CursorKind.DEFAULT_STMT, CursorKind.LABEL_STMT)
_READERS = (CursorKind.UNEXPOSED_EXPR, CursorKind.COMPOUND_ASSIGNMENT_OPERATOR)
# A moved local is a reference with an initializer, which these could notice.
_OBSTACLES = re.compile(rb"\b(?:goto|decltype|(?:__)?typeof(?:__)?)\b")


def movable_locals(cursors: list[Cursor], texts: Texts) -> Iterator[Local]:
    """`cursors` are a definition and then all that it holds, in the order of the source."""
    function = cursors[0]
    text = _written(function, texts) if function.kind in libclang.FUNCTION_KINDS else None
    if text is None or _OBSTACLES.search(text.text) or b"constexpr" in text.text.partition(b"{")[0]:
        return
    if any(cursor.kind == CursorKind.LABEL_STMT for cursor in cursors):
        return
    read_first = _read_first(cursors)
    for block in cursors:
        statements = libclang.children(block) if block.kind == CursorKind.COMPOUND_STMT else []
        if any(statement.kind in _LABELS for statement in statements):
            continue
        for statement in statements:
            if statement.kind == CursorKind.DECL_STMT:
                yield from _declared(statement, read_first, texts)


def _declared(statement: Cursor, read_first: set[Cursor], texts: Texts) -> Iterator[Local]:
    for variable in libclang.children(statement):
        if variable.kind != CursorKind.VAR_DECL:
            continue
        starts_set = libclang.initializer(variable) is not None
        if not (_holds_array(variable.type) or (variable in read_first and not starts_set)):
            continue
        if libclang.has_static_storage(variable) or libclang.annotations(variable):
            continue
        whole, name = _written(statement, texts), texts.token_at(variable.location)
        if whole is None or name is None or not whole.text.endswith(b";"):
            continue
        words = re.findall(rb"\w+", whole.text)
        is_as_written = name.file is whole.file and name.start == variable.location.offset
        if is_as_written and words.count(name.text) == 1 and not _is_constant(variable, words):
            yield Local(name, whole.end, starts_set)


def _is_constant(variable: Cursor, words: list[bytes]) -> bool:
    """Whether it may be used in a constant expression. A macro can hide the keyword."""
    is_const = variable.type.get_canonical().is_const_qualified()
    return b"constexpr" in words or (is_const and b"const" not in words)


def _written(cursor: Cursor, texts: Texts) -> Extent | None:
    start, end = cursor.extent.start, cursor.extent.end
    if start.file is None or end.file is None or start.file.name != end.file.name:
        return None
    if not texts.is_users(start.file.name):
        return None
    return Extent(texts.file(start.file.name), start.offset, end.offset)


def _holds_array(type_: Type) -> bool:
    canonical = type_.get_canonical()
    if canonical.kind == TypeKind.RECORD:
        return any(_holds_array(field.type) for field in canonical.get_fields())
    return bool(canonical.kind == TypeKind.CONSTANTARRAY and canonical.get_size() > 0)


def _read_first(cursors: list[Cursor]) -> set[Cursor]:
    """The variables whose first use is a read. In `x = x + 1`, the assignment comes second."""
    reads: dict[Cursor, int] = {}
    others: dict[Cursor, int] = {}
    for parent in cursors:
        if parent.kind == CursorKind.DECL_REF_EXPR or not parent.kind.is_expression():
            continue
        for position, child in enumerate(libclang.children(parent)):
            variable = child.referenced if child.kind == CursorKind.DECL_REF_EXPR else None
            if variable is None or variable.kind != CursorKind.VAR_DECL:
                continue
            is_step = parent.kind == CursorKind.UNARY_OPERATOR and parent.type == child.type
            is_read = position == 0 and (parent.kind in _READERS or is_step)
            is_target = parent.kind == CursorKind.BINARY_OPERATOR
            uses = reads if is_read else others
            offset = parent.extent.end.offset if is_target else child.location.offset
            uses[variable] = min(offset, uses.get(variable, offset))
    return {variable for variable, first in reads.items() if first < others.get(variable, 1 << 62)}
