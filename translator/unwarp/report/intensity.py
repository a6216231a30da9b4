"""Estimates from a kernel's text how much it computes for each byte of global memory."""

from unwarp.analysis.buffers import Buffers
from unwarp.analysis.pointers import Pointers
from unwarp.ir import walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import Binary, Body, Call, Kernel, Loop, Stmt
from unwarp.ir.types import is_float, is_scalar, size_of
from unwarp.passes.scratchpad.variables import pass_variables

_TURNS = 64  # Of a loop whose bound is not a constant.


def estimate_intensity(kernel: Kernel) -> float | None:
    """Of a simplified kernel. Every access counts, as if nothing were kept on the chip."""
    body = pass_variables(kernel)[0].body
    buffers = Buffers(body, Pointers(body), are_apart=True, has_fences=False)

    def work_of(body: Body) -> tuple[float, float]:
        operations = moved = 0.0
        for stmt in body:
            inner = [work_of(nested) for nested in walk.bodies(stmt)]
            types = [access.place.type for access in buffers.accesses_of(stmt)]
            own = sum(isinstance(e, Binary | Call) and is_float(e.type) for e in walk.parts(stmt))
            operations += own + _turns(stmt) * sum(count for count, _ in inner)
            moved += sum(map(size_of, filter(is_scalar, types)))
            moved += _turns(stmt) * sum(count for _, count in inner)
        return operations, moved

    operations, moved = work_of(body)
    return operations / moved if operations and moved else None


def _turns(stmt: Stmt) -> int:
    match stmt:
        case Loop(condition=Binary("<" | "<=", _, bound)):
            return max(constant_value(bound) or _TURNS, 1)
    return _TURNS if isinstance(stmt, Loop) else 1
