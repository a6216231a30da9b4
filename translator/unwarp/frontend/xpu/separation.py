"""Keeps the device code of each file to itself, as the device's compiler does.

Two files may each have their own `f`. A host linker would refuse that or, if they are inline
or templates, silently give both files the same one.

__device__ int f();   ->   inline namespace unwarp_own { inline namespace { __device__ int f(); }}
"""

import re
from collections.abc import Collection, Iterator

from clang.cindex import Cursor, CursorKind, LinkageKind

from unwarp.frontend import libclang
from unwarp.frontend.declarations import FREE_FUNCTIONS
from unwarp.frontend.xpu.code import DeviceCode, Space, space_of
from unwarp.ir.unit import Extent
from unwarp.source.diagnostics import Diagnostic, UnsupportedError
from unwarp.source.lexing import TokenKind, tokens

_CLASSES = libclang.CLASS_KINDS | {CursorKind.CLASS_TEMPLATE}
# Lookup sees through both. Without the outer one, the user may have opened the inner one already.
_OPENING, _CLOSING = b"inline namespace unwarp_own { inline namespace { ", b" }}"


def defined_names(code: DeviceCode) -> set[str]:
    """Of the functions, classes and variables that only the device uses, and a linker would see."""
    for_host = [f for f in code.host_functions + code.kernels if f.kind in FREE_FUNCTIONS]
    signatures = " ".join(f"{f.displayname} {f.type.get_canonical().spelling}" for f in for_host)
    known_to_host = set(re.findall(r"\w+", signatures))
    return {
        libclang.qualified_name(declaration)
        for declaration in _separable(code)
        if declaration.is_definition()
        and (declaration.kind not in _CLASSES or declaration.spelling not in known_to_host)
    }


def keep_to_file(code: DeviceCode, names: Collection[str]) -> Iterator[tuple[Extent, bytes]]:
    kernels = [text for text in map(code.text_of, code.kernels) if text]
    first = {d.canonical for d in _separable(code) if libclang.qualified_name(d) in names}
    for declaration in filter(_stands_alone, code.declarations):
        if declaration.canonical in first and (text := code.text_of(declaration)):
            if any(other.file is text.file and other.start == text.start for other in kernels):
                cause = f"another file has its own '{declaration.spelling}', and this macro "
                cause += "defines a kernel too"
                span = code.span(declaration)
                raise UnsupportedError(Diagnostic("unsupported-macro", cause, "rename it", span))
            end = _end_of(declaration, text)
            yield Extent(text.file, text.start, text.start), _OPENING
            yield Extent(text.file, end, end), _CLOSING


def _separable(code: DeviceCode) -> Iterator[Cursor]:
    for declaration in filter(_stands_alone, code.declarations):
        if declaration.kind == CursorKind.VAR_DECL:  # In this parse, all shared ones are static.
            if space_of(declaration.type) is Space.SHARED:
                yield declaration
        elif declaration.linkage == LinkageKind.EXTERNAL and _is_only_for_device(declaration):
            yield declaration


def _stands_alone(declaration: Cursor) -> bool:
    """Members and specializations follow their class or their template."""
    scope = declaration.lexical_parent
    return (
        (declaration.kind in _CLASSES or declaration.kind in (*FREE_FUNCTIONS, CursorKind.VAR_DECL))
        and scope.kind in (CursorKind.NAMESPACE, CursorKind.TRANSLATION_UNIT)
        and scope.get_usr() == declaration.semantic_parent.get_usr()
        and declaration.specialized_template is None
    )


def _is_only_for_device(declaration: Cursor) -> bool:
    members = libclang.children(declaration) if declaration.kind in _CLASSES else [declaration]
    qualifiers = {name for member in members for name in libclang.annotations(member)}
    return "device" in qualifiers and qualifiers.isdisjoint(("host", "global"))


def _end_of(declaration: Cursor, text: Extent) -> int:
    """After the semicolon, if it has one."""
    if declaration.kind in FREE_FUNCTIONS and declaration.is_definition():
        return text.end
    rest = (t for t in tokens(text.file.data, text.end) if t.kind is not TokenKind.COMMENT)
    if not text.file.data.startswith(declaration.spelling.encode(), declaration.location.offset):
        return next((t.end if t.text == b";" else text.end for t in rest), text.end)  # A macro.
    return next((token.end for token in rest if token.text == b";"), text.end)
