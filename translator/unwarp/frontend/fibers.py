"""Decides whether a kernel's original text, built by the host compiler, would do as on a GPU."""

from collections.abc import Callable, Iterator, Sequence

from clang.cindex import Cursor, CursorKind

from unwarp.frontend import libclang
from unwarp.frontend.parse_errors import inline_assembly
from unwarp.frontend.text import Texts
from unwarp.source.diagnostics import Diagnostic

_REFERENCES = (CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR, CursorKind.CALL_EXPR)


class Reach:
    """The user's code that a kernel may run."""

    def __init__(self, kernel: Cursor, device_functions: Callable[[], Sequence[Cursor]]) -> None:
        self.definitions = {kernel: None}
        self.cursors: list[Cursor] = []
        pending = [kernel]
        while pending:
            for cursor in libclang.descendants(pending.pop()):
                self.cursors.append(cursor)
                for found in _definitions_used(cursor, device_functions):
                    if found not in self.definitions and not libclang.is_library(found):
                        self.definitions[found] = None
                        pending.append(found)

    def text(self) -> set[str]:
        return {libclang.printed(definition) for definition in self.definitions}


def _definitions_used(
    cursor: Cursor, device_functions: Callable[[], Sequence[Cursor]]
) -> Iterator[Cursor]:
    if cursor.kind == CursorKind.CXX_DELETE_EXPR:
        yield from device_functions()
    elif cursor.kind == CursorKind.VAR_DECL:
        methods = cursor.type.get_canonical().get_methods()
        yield from (method for method in methods if method.kind == CursorKind.DESTRUCTOR)
    elif cursor.kind in _REFERENCES:
        used = cursor.referenced
        is_function = used is not None and used.kind in libclang.FUNCTION_KINDS
        if cursor.kind == CursorKind.CALL_EXPR and (not is_function or used.is_virtual_method()):
            yield from device_functions()  # It could be any of them.
        elif is_function or (used is not None and libclang.has_static_storage(used)):
            if (definition := used.get_definition()) is not None:
                yield definition


def find_obstacle(reach: Reach, host_reach: Reach | None, texts: Texts) -> Diagnostic | None:
    """`host_reach` is the same kernel without __CUDA_ARCH__, where that may differ."""
    uses_shared, volatile = False, None
    for cursor in reach.cursors:
        if cursor.kind == CursorKind.ASM_STMT and not libclang.is_compiler_barrier(cursor):
            return inline_assembly(texts.span(cursor.location))
        if cursor.kind == CursorKind.CALL_EXPR and _is_runtime_call(cursor):
            return Diagnostic(
                "unsupported-device-launch",
                "unwarp cannot launch kernels or call the runtime API from device code",
                "do this from host code",
                texts.span(cursor.location),
            )
        if cursor.kind == CursorKind.DECL_REF_EXPR and cursor.referenced is not None:
            uses_shared = uses_shared or "shared" in libclang.annotations(cursor.referenced)
        if cursor.kind in (CursorKind.ARRAY_SUBSCRIPT_EXPR, CursorKind.UNARY_OPERATOR):
            if cursor.type.get_canonical().is_volatile_qualified():
                volatile = volatile or cursor
    kernel = next(iter(reach.definitions))
    if uses_shared and volatile is not None:
        return Diagnostic(
            "unsupported-lockstep",
            "this volatile access may rely on a warp running in lockstep, which fibers do not",
            "drop 'volatile' and call __syncwarp() between the steps, or keep the kernel off fibers",
            texts.span(volatile.location),
        )
    if host_reach is not None and host_reach.text() != reach.text():
        return Diagnostic(
            "unsupported-cuda-arch",
            f"'{kernel.spelling}' depends on __CUDA_ARCH__, which code on fibers does not see",
            "move the device branch into a __device__ function, or keep the kernel off fibers",
            texts.span(kernel.location),
        )
    return None


def _is_runtime_call(call: Cursor) -> bool:
    callee = call.referenced
    if callee is None or callee.kind != CursorKind.FUNCTION_DECL or not libclang.is_library(callee):
        return False
    return (
        callee.spelling.startswith("cuda") or libclang.qualified_name(callee) == "unwarp::configure"
    )
