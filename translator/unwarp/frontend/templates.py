"""Describes kernel templates, so that Python can deduce their arguments and ask for instances."""

import re
from pathlib import Path

from clang.cindex import Cursor, CursorKind, TypeKind

from unwarp.frontend import libclang, naming
from unwarp.ir.interface import (
    REQUEST_FUNCTION,
    KernelTemplate,
    ParameterPattern,
    TemplateParameter,
)
from unwarp.ir.unit import KernelDefinition, Parameter

_QUALIFIER = re.compile(r"\b(const|volatile|__restrict|restrict)\b|\s")
# T, T*, T[], T[][4] or T (*)[4], as Clang spells them without names.
_DEDUCIBLE = re.compile(r"type-parameter-0-(\d+)(\*|\(\*\))?(\[[^]]*\])*(\.\.\.)?")
_POINTER_PACK = re.compile(r".*\*\.\.\.")
_POINTERS = (
    *(TypeKind.POINTER, TypeKind.CONSTANTARRAY),
    *(TypeKind.INCOMPLETEARRAY, TypeKind.DEPENDENTSIZEDARRAY),
)
_DEPENDENT = -3  # What libclang gives as the size of a type that depends on a template's arguments.


def describe_template(cursor: Cursor, definition: KernelDefinition, source: Path) -> KernelTemplate:
    # A default argument may be written on an earlier declaration.
    declared = zip(
        definition.template_parameters or (),
        _children(cursor, *naming.TEMPLATE_PARAMETERS),
        _children(cursor.canonical, *naming.TEMPLATE_PARAMETERS),
        strict=True,
    )
    parameters = (
        TemplateParameter(p.name, p.is_pack, any(" = " in libclang.printed(c) for c in cursors))
        for p, *cursors in declared
    )
    patterns = map(_pattern, definition.parameters, _children(cursor, CursorKind.PARM_DECL))
    name, span = definition.qualified_name, definition.span
    return KernelTemplate(name, span, source, tuple(parameters), tuple(patterns))


def requested_kernel(declarations: list[Cursor]) -> Cursor | None:
    for function in declarations:
        if function.spelling == REQUEST_FUNCTION and (body := libclang.body_of(function)):
            inside = libclang.descendants(libclang.children(body)[-1])
            call = next(cursor for cursor in inside if cursor.kind == CursorKind.CALL_EXPR)
            return call.referenced.get_definition()
    return None


def _children(cursor: Cursor, *kinds: CursorKind) -> list[Cursor]:
    return [child for child in cursor.get_children() if child.kind in kinds]


def _pattern(parameter: Parameter, declaration: Cursor) -> ParameterPattern:
    type_ = declaration.type.get_canonical()
    plain = _QUALIFIER.sub("", type_.spelling)
    deducible = _DEDUCIBLE.fullmatch(plain)
    is_dependent = type_.get_size() == _DEPENDENT or "type-parameter-" in plain
    is_array = type_.kind in _POINTERS and type_.kind != TypeKind.POINTER
    return ParameterPattern(
        parameter.name,
        is_pointer=type_.kind in _POINTERS or bool(_POINTER_PACK.fullmatch(plain)),
        is_pack=parameter.is_pack,
        deduces=int(deducible[1]) if deducible else None,
        spelling=None if is_dependent or is_array else libclang.type_spelling(type_, declaration),
    )
