"""Finds the lines whose results may differ between a GPU and a port, though both are right."""

from collections.abc import Iterator

from unwarp.analysis.buffers import atomic_name
from unwarp.analysis.lockstep import splits_a_warp_operation
from unwarp.analysis.uniformity import Shape, find_uniformity
from unwarp.frontend.support import family_of
from unwarp.ir import walk
from unwarp.ir.nodes import (
    VOLATILE_ACCESS,
    Barrier,
    Body,
    Call,
    Evaluate,
    Function,
    If,
    Purpose,
    Role,
    Stmt,
)
from unwarp.ir.types import is_float
from unwarp.passes.scratchpad.handovers import order_handovers
from unwarp.passes.scratchpad.variables import is_shared
from unwarp.passes.scratchpad.warps import order_warps
from unwarp.source.diagnostics import Diagnostic, Severity
from unwarp.source.files import Span

Hazard = tuple[str, str, str]  # The code, the cause and the remedy.

_IN_A_ROW = {"x": Shape.RAMP, "y": Shape.GANG, "z": Shape.GANG}
_VOLATILE = (
    "hazard-lockstep",
    "this volatile access, and those after it, may count on a warp running in lockstep",
    "the port keeps lockstep, at a cost; __shfl_down_sync or __syncwarp() says what is meant",
)
_HANDOVER = (
    "hazard-lockstep",
    "this may read what another thread has just stored, with no barrier in between",
    "if so, add __syncthreads() or __syncwarp(); 'unwarp check --sanitize' tells for certain",
)
_SPLIT_WARP = (
    "hazard-lockstep",
    "both arms of this branch have the same warp function, and the port stops if a warp takes both",
    "call the warp function once, outside the branch",
)
_FLOAT_SUM = (
    "hazard-atomic-order",
    "the rounding of this atomic sum depends on the order of the threads",
    "compare its results with a tolerance, or add in a fixed order",
)
_FIRST_COME = (
    "hazard-atomic-order",
    "what this atomic gives or leaves depends on the order of the threads",
    "make sure that no result needs one order; sort a queue before comparing it",
)


def find_hazards(body: Body) -> list[Diagnostic]:
    """Of a simplified kernel."""
    found = [(hazard, s.span) for s in _with_callees(body) for hazard in _of_statement(s)]
    by_line = {
        (hazard, span.path, span.line): Diagnostic(*hazard, span, Severity.REMARK)
        for hazard, span in (*_of_lockstep(body), *found)
    }
    return list(by_line.values())


def _with_callees(body: Body) -> Iterator[Stmt]:
    bodies, seen = [body], set()
    for each in bodies:
        yield from walk.statements(each)
        for callee in (call.callee for call in walk.calls(each)):
            if isinstance(callee, Function) and not callee.is_library and callee not in seen:
                seen.add(callee)
                bodies.append(callee.body)


def _of_lockstep(body: Body) -> Iterator[tuple[Hazard, Span]]:
    volatile = (s for s in walk.statements(body) if _calls_volatile_access(s))
    if any(map(is_shared, walk.mentioned_symbols(body))) and (first := next(volatile, None)):
        yield _VOLATILE, first.span
        return
    # The accelerators put a barrier wherever threads may hand each other values.
    before = order_warps(body)
    after = order_handovers(before, find_uniformity(before, _IN_A_ROW, {}))
    known = set(walk.statements(before))
    for stmt in walk.statements(after):
        if isinstance(stmt, Barrier) and stmt.purpose is Purpose.ORDER and stmt not in known:
            yield _HANDOVER, stmt.span


def _calls_volatile_access(stmt: Stmt) -> bool:
    return any(isinstance(e, Call) and e.callee == VOLATILE_ACCESS for e in walk.parts(stmt))


def _of_statement(stmt: Stmt) -> Iterator[Hazard]:
    if isinstance(stmt, If) and splits_a_warp_operation(stmt):
        yield _SPLIT_WARP
    for call in (part for part in walk.parts(stmt) if isinstance(part, Call)):
        name = call.callee.name
        if call.role is Role.ATOMIC:
            if not isinstance(stmt, Evaluate) or atomic_name(call) in ("atomicExch", "atomicCAS"):
                yield _FIRST_COME
            elif is_float(call.type):
                yield _FLOAT_SUM
        elif (family := family_of(name)) and family.title == "Fast maths" and name != "__saturatef":
            yield (
                "hazard-precision",
                f"'{name}' is approximate, and its last digits differ from a GPU's",
                "compare with a tolerance, or call the exact function on both",
            )
