"""Lists the user's declarations in a parsed file."""

from collections.abc import Iterator

from clang.cindex import Cursor, CursorKind, TranslationUnit

from unwarp.frontend import libclang

FREE_FUNCTIONS = (CursorKind.FUNCTION_DECL, CursorKind.FUNCTION_TEMPLATE)
_CONTAINERS = (CursorKind.NAMESPACE, CursorKind.LINKAGE_SPEC)


def user_declarations(unit: TranslationUnit) -> list[Cursor]:
    """Those at namespace scope, and every instance of a template that was instantiated."""

    def inside(container: Cursor) -> Iterator[Cursor]:
        for cursor in container.get_children():
            if not libclang.is_library(cursor):
                yield from inside(cursor) if cursor.kind in _CONTAINERS else [cursor]

    return list(dict.fromkeys(inside(unit.cursor)))


def device_functions(unit: TranslationUnit) -> list[Cursor]:
    found = []
    pending = user_declarations(unit)
    while pending:
        cursor = pending.pop()
        if cursor.kind in libclang.CLASS_KINDS:
            pending += cursor.get_children()
        elif cursor.kind in libclang.FUNCTION_KINDS and "device" in libclang.annotations(cursor):
            found.append(cursor)
    return found


def is_kernel(cursor: Cursor) -> bool:
    return (
        cursor.kind in FREE_FUNCTIONS
        and "global" in libclang.annotations(cursor)
        and libclang.body_of(cursor) is not None
    )
