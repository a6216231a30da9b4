"""Describes a kernel that was ported to the CPU."""

import re
from collections.abc import Iterator

from unwarp.ir import walk
from unwarp.ir.nodes import Binary, Call, Expr, Function, Intrinsic, Role, Select, Unary
from unwarp.passes.lanes import library
from unwarp.passes.lanes.blocks import THREADS
from unwarp.targets.cpu.lowering import CpuKernel
from unwarp.targets.description import Budget, Description

_BLOCK_SHARED_BYTES = 48 << 10  # As in runtime/src/limits.hpp.
_LANE_BY_LANE = re.compile(r"each_lane|gather|scatter|(load|store)_own|(add_)?atomically|print")


def describe_cpu_kernel(kernel: CpuKernel) -> Description:
    """The CPU has caches, so nothing is copied."""
    variables = {"__shared__ variables": kernel.static_shared_bytes}
    budget = Budget("shared", _BLOCK_SHARED_BYTES, variables)
    return Description((budget,), (), _vector_share(kernel))


def _vector_share(kernel: CpuKernel) -> float:
    operations = list(_operations(kernel.function, {kernel.any_shape}))
    if kernel.plan.layout is THREADS or not operations:
        return 0.0
    return 1 - sum(map(_goes_lane_by_lane, operations)) / len(operations)


def _operations(function: Function, passed_over: set[Function | None]) -> Iterator[Expr]:
    """Those on a gang's lanes, in the function and in its callees."""
    passed_over.add(function)
    for expr in walk.all_expressions(function.body):
        if isinstance(expr, Call) and isinstance(expr.callee, Function):
            if expr.callee not in passed_over:
                yield from _operations(expr.callee, passed_over)
        elif isinstance(expr, Binary | Unary | Select | Call) and any(
            map(library.is_varying, walk.operands(expr))
        ):
            yield expr


def _goes_lane_by_lane(expr: Expr) -> bool:
    match expr:
        case Call(Intrinsic(name, role)):
            return bool(_LANE_BY_LANE.fullmatch(name)) or role is Role.ATOMIC
    return False
