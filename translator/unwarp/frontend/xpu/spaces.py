"""Finds pointers that lead to the wrong memory."""

import re
from collections.abc import Iterator

from clang import cindex
from clang.cindex import Cursor, CursorKind, TypeKind

from unwarp.frontend import libclang
from unwarp.frontend.xpu.code import ARRAYS, DeviceCode, Space, space_of
from unwarp.source.diagnostics import Diagnostic, Severity
from unwarp.source.files import Span

_ATTRIBUTE = re.compile(r"__attribute__\(\(address_space\(([123])\)\)\)")
_MENTION = re.compile(r"address[ _]space|_(global|shared)_ptr_|__(group_)?shared__")
_ALIAS = re.compile(r"'[^']*' \(aka ('[^']*')\)")
_QUOTED = re.compile(r"'([^']*)'")
# Clang's C++ can neither copy a class nor call its methods in another address space.
_CLASS_ACCESS = re.compile(
    r"(?:'this' object is|to construct an object|(?:constructor|operator\)).*cannot bind reference)"
    r" in address space '(\w+)'|is_half_width<(?:const )?(\w+)"
)
_QUALIFIER = re.compile(r"\b_(?:global|shared|group_shared)_ptr_\b")
_ACCESSES = (CursorKind.ARRAY_SUBSCRIPT_EXPR, CursorKind.UNARY_OPERATOR, CursorKind.MEMBER_REF_EXPR)
_ASSIGNMENTS = (CursorKind.BINARY_OPERATOR, CursorKind.COMPOUND_ASSIGNMENT_OPERATOR)
_MEMORIES = {
    Space.LOCAL: "local",
    Space.GLOBAL: "global",
    Space.SHARED: "shared",
    Space.GROUP_SHARED: "group-shared",
}
# A group's memory is a part of its cores' own, and shipped kernels pass it by plain pointers.
_ONE_MEMORY = {Space.LOCAL, Space.GROUP_SHARED}
_QUALIFY = (
    "outside a kernel's parameters, a plain pointer points to local memory: write _global_ptr_, "
    "_shared_ptr_ or _group_shared_ptr_, or use the call that is meant for this memory"
)


def is_about_spaces(error: cindex.Diagnostic) -> bool:
    return any(_MENTION.search(part.spelling) for part in (error, *error.children))


def space_errors(
    error: cindex.Diagnostic, span: Span | None, is_global_out_of_reach: bool
) -> Iterator[Diagnostic]:
    """Nothing where Clang is stricter than the device's compiler."""
    message = _plain(error.spelling)
    notes = [_plain(note.spelling) for note in error.children if _MENTION.search(note.spelling)]
    own = [note.spelling for note in error.children if not note.location.is_in_system_header]
    if set(_QUALIFIER.findall(_plain(" ".join([message, *own])))) == {Space.GROUP_SHARED.qualifier}:
        return  # See _ONE_MEMORY.
    if (space := _space_of_class(message, notes)) is None:
        reason = notes[0].rpartition("not viable: ")[2] if notes else ""
        yield Diagnostic(
            "address-space", f"{message}: {_named(reason)}".strip(": "), _QUALIFY, span
        )
    elif space is Space.GLOBAL and is_global_out_of_reach:
        yield _direct_access(span)


def direct_global_accesses(code: DeviceCode) -> Iterator[Diagnostic]:
    """Reads, writes, increments and decrements. Taking an address touches no memory."""
    for user in code.cursors(CursorKind.UNEXPOSED_EXPR, CursorKind.UNARY_OPERATOR, *_ASSIGNMENTS):
        operands = libclang.expression_children(user)
        if not operands or not _is_global_value(operands[0]):
            continue
        if user.kind == CursorKind.UNARY_OPERATOR:
            is_access = libclang.unary_operator(user) != "&"
        else:  # A load's result is in no memory.
            is_access = user.kind in _ASSIGNMENTS or space_of(user.type) is Space.LOCAL
        if is_access:
            yield _direct_access(code.span(operands[0]))


def space_casts(code: DeviceCode) -> Iterator[Diagnostic]:
    """Clang lets a cast in C's style change the address space."""
    for cast in code.cursors(CursorKind.CSTYLE_CAST_EXPR):
        operand = libclang.expression_children(cast)[-1]
        source, target = _pointed_space(operand.type), _pointed_space(cast.type)
        if (
            source is not None
            and target is not None
            and source is not target
            and {source, target} != _ONE_MEMORY
        ):
            yield Diagnostic(
                "address-space-cast",
                f"this cast takes a pointer to {_MEMORIES[source]} memory "
                f"for one to {_MEMORIES[target]} memory",
                f"a cast moves no data: write {source.qualifier or 'no qualifier'} in it",
                code.span(cast),
                Severity.WARNING,
            )


def _pointed_space(type_: cindex.Type) -> Space | None:
    canonical = type_.get_canonical()
    if canonical.kind != TypeKind.POINTER or "type-parameter-" in canonical.spelling:
        return None
    return space_of(canonical.get_pointee())


def _is_global_value(cursor: Cursor) -> bool:
    is_value = cursor.type.get_canonical().kind not in ARRAYS
    may_be_place = cursor.kind in (*_ACCESSES, CursorKind.PAREN_EXPR, CursorKind.DECL_REF_EXPR)
    return may_be_place and is_value and space_of(cursor.type) is Space.GLOBAL


def _direct_access(span: Span | None) -> Diagnostic:
    return Diagnostic(
        "direct-global-access",
        "a core of xpu2 cannot read or write global memory directly",
        "copy the data with GM2LM and LM2GM, or use -t xpu3",
        span,
    )


def _space_of_class(message: str, notes: list[str]) -> Space | None:
    for note in notes:
        if found := _CLASS_ACCESS.search(note):
            return _space_called(found[1] or found[2])
    values = [name for name in _QUOTED.findall(message) if not re.search(r"[*&\[]", name)]
    spaces = (s for name in values for s in Space if s and s.qualifier in name.split())
    return None if "reference" in message else next(spaces, None)


def _plain(message: str) -> str:
    """With the dialect's own words for address spaces."""
    return _ATTRIBUTE.sub(lambda found: Space(int(found[1])).qualifier, _ALIAS.sub(r"\1", message))


def _named(note: str) -> str:
    note = re.sub(
        r"address space '(\w+)'", lambda n: f"{_MEMORIES[_space_called(n[1])]} memory", note
    )
    return note.replace("generic address space", "local memory")


def _space_called(name: str) -> Space:
    """Clang gives either its number or its qualifier."""
    return next(
        (space for space in Space if name in (str(space.value), space.qualifier)), Space.LOCAL
    )
