"""Finds the device code that a file offers to others, and that it needs from them."""

from collections.abc import Iterable
from pathlib import Path

from clang.cindex import Cursor, CursorKind, LinkageKind, StorageClass, TranslationUnit

from unwarp.frontend import libclang
from unwarp.frontend.declarations import device_functions, user_declarations
from unwarp.frontend.demangling import demangled
from unwarp.frontend.program import Program
from unwarp.frontend.reach import Reach
from unwarp.frontend.text import Texts
from unwarp.frontend.variables import is_device_variable
from unwarp.ir.unit import Definition


def exports(unit: TranslationUnit) -> dict[str, Cursor]:
    """By Clang's USR, which is the same in every file."""
    return {
        cursor.get_usr(): cursor
        for cursor in (
            *device_functions(unit),
            *filter(is_device_variable, user_declarations(unit)),
        )
        if cursor.is_definition() and cursor.linkage == LinkageKind.EXTERNAL
    }


def variable_starts(exported: dict[str, Cursor], texts: Texts) -> dict[str, tuple[Path, int]]:
    """Where each variable's definition begins, if `static` could be written there."""
    found = {}
    for name, cursor in exported.items():
        is_plain = cursor.kind == CursorKind.VAR_DECL and cursor.storage_class == StorageClass.NONE
        if is_plain and cursor.canonical == cursor:
            file = texts.file(cursor.location.file.name)
            start, at_name = cursor.extent.start.offset, cursor.location.offset
            is_outside_macros = file.data.startswith(cursor.spelling.encode(), at_name)
            if is_outside_macros and b"inline" not in file.data[start:at_name].split():
                found[name] = file.path, start
    return found


def undefined(unit: TranslationUnit, roots: Iterable[Cursor], program: Program) -> set[str]:
    """The USRs of what the roots may use, and the file only declares."""
    used = set(filter(_may_be_called_unseen, device_functions(unit)))
    reached: set[Cursor] = set()
    for root in roots:
        if root not in reached:
            reach = Reach(root, program)
            reached.update(reach.definitions)
            used.update(reach.undefined)
    return {
        cursor.get_usr()
        for cursor in used
        if cursor.get_definition() is None
        and not libclang.is_library(cursor)
        and (is_device_variable(cursor) or "device" in libclang.annotations(cursor))
    }


def reached_code(kernel: Cursor, program: Program) -> list[Definition]:
    def shared_name(cursor: Cursor) -> str | None:
        is_callee = cursor.kind in libclang.FUNCTION_KINDS and cursor != kernel
        if is_callee and cursor.linkage == LinkageKind.EXTERNAL:
            return demangled(cursor.mangled_name) or str(cursor.spelling)
        return None

    def variables(inside: list[Cursor]) -> frozenset[str]:
        used = (cursor.referenced for cursor in inside if cursor.kind == CursorKind.DECL_REF_EXPR)
        return frozenset(libclang.qualified_name(v) for v in used if v and is_device_variable(v))

    return [
        Definition(libclang.printed(cursor), shared_name(cursor), variables(inside))
        for cursor, inside in Reach(kernel, program).definitions.items()
    ]


def _may_be_called_unseen(function: Cursor) -> bool:
    """The compiler's own constructors and assignments call those of bases and members."""
    is_special = function.kind in (CursorKind.CONSTRUCTOR, CursorKind.DESTRUCTOR)
    is_left_to_compiler = function.is_default_method() or function.is_deleted_method()
    return (is_special or function.spelling == "operator=") and not is_left_to_compiler
