"""Lists the user's declarations in a parsed file."""

from collections.abc import Iterator

from clang.cindex import Cursor, CursorKind, TranslationUnit

from unwarp.frontend import libclang
from unwarp.frontend.text import Texts
from unwarp.ir.unit import Extent
from unwarp.source.diagnostics import Diagnostic, UnsupportedError
from unwarp.source.lexing import tokens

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


def body_extent(function: Cursor, texts: Texts) -> Extent:
    """With its braces."""
    body = libclang.body_of(function)
    assert body is not None
    opening = texts.token_at(body.extent.start)
    end = body.extent.end
    if opening is not None and opening.file.data[opening.start : opening.end] == b"{":
        data = opening.file.data
        is_plain = opening.start == body.extent.start.offset and data[end.offset - 1] == ord("}")
        if is_plain and texts.file(end.file.name) is opening.file:
            return Extent(opening.file, opening.start, end.offset)
        depth = 0  # The body is in a macro, where Clang's extents mislead.
        for token in tokens(data, opening.start):
            depth += (token.text == b"{") - (token.text == b"}")
            if depth == 0:
                return Extent(opening.file, opening.start, token.end)
            if token.text == b"define" and data[: token.start].rstrip().endswith(b"#"):
                break
    raise UnsupportedError(
        Diagnostic(
            "unsupported-macro",
            f"the braces around the body of '{function.spelling}' come from different macros",
            "write both braces in the same place",
            texts.span(function.location),
        )
    )
