"""Finds arrays that cannot fit the device's memories. The emulator counts the rest of the stack."""

from collections.abc import Iterable, Iterator

from clang.cindex import Cursor, CursorKind, TypeKind

from unwarp.frontend import libclang
from unwarp.frontend.program import Linkage, Program
from unwarp.frontend.reach import Reach
from unwarp.frontend.xpu.code import DeviceCode, Space, space_of
from unwarp.source.diagnostics import Diagnostic

_LOCAL_BYTES, _GROUP_BYTES, _SHARED_BYTES = 8 << 10, 32 << 10, 256 << 10
_SCOPES = (CursorKind.COMPOUND_STMT, CursorKind.FOR_STMT)


def exceeded_memories(code: DeviceCode) -> Iterator[Diagnostic]:
    program, stacks = Program(code.texts, Linkage()), _Stacks()
    for kernel in code.kernels:
        if kernel.kind != CursorKind.FUNCTION_DECL:
            continue
        variables = [c for c in Reach(kernel, program).cursors if c.kind == CursorKind.VAR_DECL]
        shared = [v for v in dict.fromkeys(variables) if space_of(v.type) is Space.SHARED]
        group = [v for v in dict.fromkeys(variables) if space_of(v.type) is Space.GROUP_SHARED]
        local = stacks.deepest(kernel)
        yield from _check(code, kernel, shared, _SHARED_BYTES, "shared", "cluster")
        yield from _check(code, kernel, local, _LOCAL_BYTES, "local", "core")
        if group:  # A launch of 16 cores has one in each group.
            yield from _check(code, kernel, local + group, _GROUP_BYTES, "local", "group of cores")


class _Stacks:
    def __init__(self) -> None:
        self._known: dict[Cursor, list[Cursor]] = {}

    def deepest(self, function: Cursor) -> list[Cursor]:
        """The local arrays and objects that take most room at one time, callees' included."""
        if function not in self._known:
            self._known[function] = []  # Ends a recursion.
            if (body := libclang.body_of(function)) is not None:
                self._known[function] = self._in_scope(body)
        return self._known[function]

    def _in_scope(self, scope: Cursor) -> list[Cursor]:
        live: list[Cursor] = []
        deepest: list[Cursor] = []
        pending = libclang.children(scope)[::-1]
        while pending:
            cursor, inner = pending.pop(), []
            if cursor.kind in _SCOPES:
                inner = self._in_scope(cursor)
            else:
                pending += reversed(libclang.children(cursor))
                live += [cursor] * _is_local_buffer(cursor)
            callee = cursor.referenced if cursor.kind == CursorKind.CALL_EXPR else None
            if callee is not None and not libclang.is_library(callee):
                inner = self.deepest(callee.get_definition() or callee)
            if inner or cursor.kind == CursorKind.VAR_DECL:
                deepest = max(deepest, live + inner, key=_bytes)
        return deepest


def _is_local_buffer(cursor: Cursor) -> bool:
    return (
        cursor.kind == CursorKind.VAR_DECL
        and cursor.type.get_canonical().kind in (TypeKind.CONSTANTARRAY, TypeKind.RECORD)
        and not libclang.has_static_storage(cursor)
    )


def _bytes(variables: Iterable[Cursor]) -> int:
    return sum(max(variable.type.get_size(), 0) for variable in variables)


def _check(
    code: DeviceCode, kernel: Cursor, buffers: list[Cursor], limit: int, memory: str, owner: str
) -> Iterator[Diagnostic]:
    if _bytes(buffers) > limit:
        largest = max(reversed(buffers), key=lambda buffer: buffer.type.get_size())
        yield Diagnostic(
            f"{memory}-memory-exceeded",
            f"'{kernel.spelling}' needs {_bytes(buffers)} bytes of {memory} memory, "
            f"{_bytes([largest])} of them for '{largest.spelling}'; a {owner} has {limit}",
            "shrink the array, or process the data in pieces",
            code.span(largest),
        )
