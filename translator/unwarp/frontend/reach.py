"""Finds the user's code that a kernel may run."""

from functools import cached_property

from clang.cindex import Cursor, CursorKind

from unwarp.frontend import libclang
from unwarp.frontend.declarations import device_functions
from unwarp.frontend.program import Program

_ACCESSES = (CursorKind.ARRAY_SUBSCRIPT_EXPR, CursorKind.UNARY_OPERATOR)
_REFERENCES = (CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR, CursorKind.CALL_EXPR)


class Reach:
    def __init__(self, kernel: Cursor, program: Program) -> None:
        self._program = program
        self._unit = kernel.translation_unit
        self.definitions: dict[Cursor, list[Cursor]] = {}  # Each with all that it holds.
        self.undefined: set[Cursor] = set()  # What is used, and defined in no linked file.
        pending = [kernel]
        while pending:
            definition = pending.pop()
            if definition not in self.definitions and not libclang.is_library(definition):
                self.definitions[definition] = inside = list(libclang.descendants(definition))
                pending += (found for cursor in inside for found in self._used_by(cursor))
        self.cursors = [cursor for inside in self.definitions.values() for cursor in inside]

    def text(self) -> set[str]:
        return {libclang.printed(definition) for definition in self.definitions}

    @cached_property
    def _indirect_callees(self) -> list[Cursor]:
        return device_functions(self._unit)

    def _used_by(self, cursor: Cursor) -> list[Cursor]:
        if cursor.kind == CursorKind.CXX_DELETE_EXPR or is_indirect_call(cursor):
            return self._indirect_callees
        if cursor.kind == CursorKind.VAR_DECL:
            methods = cursor.type.get_canonical().get_methods()
            return [method for method in methods if method.kind == CursorKind.DESTRUCTOR]
        used = cursor.referenced if cursor.kind in _REFERENCES else None
        is_function = used is not None and used.kind in libclang.FUNCTION_KINDS
        if not is_function and (used is None or not libclang.has_static_storage(used)):
            return []
        found = self._program.find_definition(used)
        if found is None:
            self.undefined.add(used)
        return [found[1]] if found else []


def is_indirect_call(cursor: Cursor) -> bool:
    if cursor.kind != CursorKind.CALL_EXPR:
        return False
    callee = cursor.referenced
    is_function = callee is not None and callee.kind in libclang.FUNCTION_KINDS
    return not is_function or libclang.is_virtual_call(cursor)


def is_volatile_access(cursor: Cursor) -> bool:
    return cursor.kind in _ACCESSES and cursor.type.get_canonical().is_volatile_qualified()
