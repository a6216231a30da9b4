"""Edits the declarations of arrays and shared variables.

float row[64];                 ->   float row[64]; UNWARP_WATCH(row);
__group_shared__ int x[64];    ->   typedef int x_type[64]; UNWARP_GROUP_SHARED(x_type, x);
"""

from collections.abc import Iterator

from clang.cindex import Cursor, CursorKind

from unwarp.frontend import libclang
from unwarp.frontend.declarations import body_extent
from unwarp.frontend.program import Linkage, Program
from unwarp.frontend.reach import Reach
from unwarp.frontend.xpu.code import ARRAYS, DeviceCode, Space, space_of
from unwarp.ir.unit import Extent
from unwarp.source.diagnostics import Diagnostic, UnsupportedError
from unwarp.source.lexing import tokens

_LABELS = (CursorKind.CASE_STMT, CursorKind.DEFAULT_STMT, CursorKind.LABEL_STMT)


def watch_buffers(code: DeviceCode) -> Iterator[tuple[Extent, bytes]]:
    """Tells the emulator their names and bounds. It still runs those that cannot be watched."""
    watched: dict[Extent, dict[str, None]] = {}
    for function, inside in code.contents.items():
        head = libclang.printed(function, is_terse=True)
        has_goto = any(cursor.kind == CursorKind.LABEL_STMT for cursor in inside)
        for block in () if has_goto or "constexpr " in head else inside:
            statements = libclang.children(block) if block.kind == CursorKind.COMPOUND_STMT else []
            # No jump may pass a watch.
            while any(statement.kind in _LABELS for statement in statements):
                del statements[0]
            for statement in statements:
                names = [v.spelling for v in _declared(statement) if _needs_watch(v)]
                if names and (text := _as_written(statement, code)):
                    end = Extent(text.file, text.end, text.end)
                    watched.setdefault(end, {}).update(dict.fromkeys(names))
    for start, name in _outer_shared_variables(code):
        watched.setdefault(start, {})[name] = None
    for place, found in watched.items():
        yield place, "".join(f" UNWARP_WATCH({name});" for name in found).encode()


def give_each_group_its_own(code: DeviceCode) -> Iterator[tuple[Extent, bytes]]:
    for variable in filter(_is_group_shared, code.declarations):
        raise _unsupported(variable, code)
    for statement in code.cursors(CursorKind.DECL_STMT):
        if not (variables := list(filter(_is_group_shared, _declared(statement)))):
            continue
        text = _as_written(statement, code)
        words = list(tokens(text.file.data[: text.end], text.start)) if text else []
        if text is None or b"__group_shared__" not in (word.text for word in words):
            raise _unsupported(variables[0], code)
        for word in words:
            if word.text in (b"__group_shared__", b"static"):
                keyword = b"" if word.text == b"static" else b"typedef"
                yield Extent(text.file, word.start, word.end), keyword
        instances = ""
        for variable in variables:
            name, type_name = variable.spelling, code.unused_name(f"{variable.spelling}_type")
            start = variable.location.offset
            yield Extent(text.file, start, start + len(name.encode())), type_name.encode()
            instances += f" UNWARP_GROUP_SHARED({type_name}, {name});"
        yield Extent(text.file, text.end, text.end), instances.encode()


def _outer_shared_variables(code: DeviceCode) -> Iterator[tuple[Extent, str]]:
    """Those outside functions are watched by each kernel that follows them and may use them."""
    outer = {
        cursor
        for cursor in code.declarations
        if cursor.kind == CursorKind.VAR_DECL and space_of(cursor.type) is Space.SHARED
    }
    for kernel in code.kernels if outer else ():
        body = body_extent(kernel, code.texts)
        for variable in Reach(kernel, Program(code.texts, Linkage())).definitions:
            text = code.text_of(variable) if variable in outer else None
            if text and (text.file is not body.file or text.end <= body.start):
                start = Extent(body.file, body.start + 1, body.start + 1)
                yield start, f"::{libclang.qualified_name(variable)}"


def _declared(statement: Cursor) -> list[Cursor]:
    parts = libclang.children(statement) if statement.kind == CursorKind.DECL_STMT else []
    return [part for part in parts if part.kind == CursorKind.VAR_DECL]


def _needs_watch(variable: Cursor) -> bool:
    if libclang.has_static_storage(variable):
        return space_of(variable.type) is Space.SHARED
    return variable.type.get_canonical().kind in ARRAYS


def _is_group_shared(cursor: Cursor) -> bool:
    return cursor.kind == CursorKind.VAR_DECL and space_of(cursor.type) is Space.GROUP_SHARED


def _as_written(statement: Cursor, code: DeviceCode) -> Extent | None:
    """None if a macro holds one of the names, or the semicolon."""
    text = code.text_of(statement)
    if text is None or not text.text.endswith(b";"):
        return None
    for variable in _declared(statement):
        if not text.file.data.startswith(variable.spelling.encode(), variable.location.offset):
            return None
    return text


def _unsupported(variable: Cursor, code: DeviceCode) -> UnsupportedError:
    cause = f"unwarp cannot give each group its own '{variable.spelling}'"
    remedy = "write its __group_shared__ declaration inside a function, and not in a macro"
    diagnostic = Diagnostic("unsupported-group-shared", cause, remedy, code.span(variable))
    return UnsupportedError(diagnostic)
