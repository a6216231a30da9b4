"""Renames overloads that differ by address space alone, which a host compiler cannot tell apart.

float sum(_shared_ptr_ float*)   ->   float sum_shared(_shared_ptr_ float*)
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from clang.cindex import Cursor, CursorKind

from unwarp.frontend import libclang
from unwarp.frontend.xpu.code import DeviceCode, Space
from unwarp.ir.unit import Extent
from unwarp.source.diagnostics import Diagnostic, UnsupportedError

_ATTRIBUTE = re.compile(r"__attribute__\(\(address_space\((\d)\)\)\) ?")
_NAMEABLE = (CursorKind.FUNCTION_DECL, CursorKind.FUNCTION_TEMPLATE, CursorKind.CXX_METHOD)


def rename_overloads(code: DeviceCode) -> Iterator[tuple[Extent, bytes]]:
    """All of a set are renamed, so a call that is missed fails to compile."""
    names = _new_names(code)
    old_names = {function.spelling for function in names}
    uses = [(function, function) for function in code.functions if function.spelling in old_names]
    for use in code.cursors(CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR) if names else ():
        if use.spelling in old_names and use.referenced.kind in libclang.FUNCTION_KINDS:
            uses.append((use, use.referenced))
    chosen: dict[Extent, str] = {}
    for use, function in uses:
        name = names.get(_as_written(function), function.spelling)
        token = code.texts.token_at(use.location)
        if token is None or token.text != function.spelling.encode():
            raise _unsupported(code, use, "a macro puts the name together here")
        if chosen.setdefault(token, name) != name:
            raise _unsupported(code, use, "this call means one or another of them")
    return ((token, name.encode()) for token, name in chosen.items())


def _new_names(code: DeviceCode) -> dict[Cursor, str]:
    alike: dict[tuple[str, str, str], dict[Cursor, list[str]]] = defaultdict(dict)
    for function in dict.fromkeys(map(_as_written, code.functions)):
        parameters = [c for c in function.get_children() if c.kind == CursorKind.PARM_DECL]
        types = [parameter.type.get_canonical().spelling for parameter in parameters]
        erased = _ATTRIBUTE.sub("", ",".join(types)).replace(" ", "")
        key = (function.semantic_parent.get_usr(), function.spelling, erased)
        alike[key][function] = [_space_name(type_) for type_ in types if re.search(r"[*&[]", type_)]
    names = {}
    for overloads in alike.values():
        if len(set(map(tuple, overloads.values()))) > 1:
            for function, spaces in overloads.items():
                if function.kind not in _NAMEABLE or not function.spelling.isidentifier():
                    raise _unsupported(code, function, "only those with a name can be renamed")
                names[function] = code.unused_name("_".join([function.spelling, *spaces]))
    return names


def _space_name(type_: str) -> str:
    spaces = [Space(int(number)) for number in _ATTRIBUTE.findall(type_)] or [Space.LOCAL]
    return "_".join(space.name.lower() for space in spaces)


def _as_written(function: Cursor) -> Cursor:
    while (template := function.specialized_template) is not None and template != function:
        function = template
    return function.canonical


def _unsupported(code: DeviceCode, cursor: Cursor, reason: str) -> UnsupportedError:
    cause = f"overloads of '{cursor.spelling}' differ by address space alone, and {reason}"
    remedy = "give the function for each memory a name of its own"
    return UnsupportedError(Diagnostic("unsupported-overload", cause, remedy, code.span(cursor)))
