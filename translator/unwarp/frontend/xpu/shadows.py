"""Tells Clang that a kernel's plain pointer parameters point to global memory.

    void k(float* x) { ... }   ->   void k(float* x) {{ _global_ptr_ float* x = ...; ... }}

The signature stays as it is, so declarations, instantiations and launches still match it.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from clang.cindex import Cursor, CursorKind, TypeKind

from unwarp.frontend import libclang, naming
from unwarp.frontend.declarations import body_extent
from unwarp.frontend.xpu.code import ARRAYS, DeviceCode
from unwarp.ir.unit import Extent
from unwarp.source.files import SourceFile, Span

_OPENING, _CLOSING = "/*unwarp:shadow*/", "/*unwarp:end*/"
_ADDED = re.compile(f"{re.escape(_OPENING)}.*?{re.escape(_CLOSING)}".encode())


def shadow_parameters(code: DeviceCode) -> Iterator[tuple[Extent, bytes]]:
    for kernel in code.kernels:
        if naming.is_implicit_instance(kernel) or not (names := _possible_pointers(kernel)):
            continue
        body = body_extent(kernel, code.texts)
        shadows = "".join(f"UNWARP_POINTS_TO_GLOBAL({name});" for name in names)
        for offset, text in ((body.start + 1, "{" + shadows), (body.end, "}")):
            yield Extent(body.file, offset, offset), f"{_OPENING}{text}{_CLOSING}".encode()


def without_shadows(data: bytes) -> bytes:
    return _ADDED.sub(b"", data)


def span_without_shadows(span: Span, file: SourceFile) -> Span:
    line = file.data.split(b"\n")[span.line - 1].decode(errors="replace")
    before = without_shadows(line[: span.column - 1].encode()).decode()
    return replace(span, column=len(before.partition(_OPENING)[0]) + 1)


def _possible_pointers(kernel: Cursor) -> list[str]:
    found = []
    for parameter in kernel.get_children():
        if parameter.kind == CursorKind.PARM_DECL and parameter.spelling:
            kind = parameter.type.get_canonical().kind
            is_pack = "..." in libclang.printed(parameter)
            if kind in (TypeKind.POINTER, TypeKind.UNEXPOSED, *ARRAYS) and not is_pack:
                found.append(parameter.spelling)
    # An instance has a parameter of the pack's name for each of its elements.
    return [name for name in found if found.count(name) == 1]
