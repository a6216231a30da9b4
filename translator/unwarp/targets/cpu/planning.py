"""Chooses how a kernel's threads are grouped, by a rough model of what each way would cost."""

from dataclasses import dataclass

from unwarp.analysis.accesses import Accesses, Pattern, evaluated
from unwarp.analysis.block_edges import joinable_width
from unwarp.analysis.lockstep import needs_warps, uses_rows
from unwarp.analysis.uniformity import find_uniformity
from unwarp.ir import walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import (
    Binary,
    Body,
    Call,
    Expr,
    Function,
    If,
    Index,
    Loop,
    Member,
    Role,
    Select,
    Stmt,
    Unary,
    Var,
)
from unwarp.ir.types import DOUBLE, is_integer
from unwarp.passes.align_gangs import align_gangs
from unwarp.passes.lanes.blocks import ROWS, THREADS, Layout

WARP_WIDTH = 32
ROW_WIDTH = 16  # Blocks with rows are most often 16 threads across.
_LONG_ROW = 16384  # Threads. Rows this long let a streaming kernel read memory in order.

# Cycles for each thread: as one of the lanes, and by itself.
_ACCESS_CYCLES = {
    Pattern.REGISTER: (0.0, 0.0),
    Pattern.UNIFORM: (0.03, 0.4),
    Pattern.CONTIGUOUS: (0.1, 0.4),
    Pattern.STEPPED: (0.5, 0.4),
    Pattern.COMPUTED: (0.6, 0.4),
    Pattern.INDIRECT: (1.2, 0.5),
    Pattern.OWN_ELEMENT: (2.5, 0.5),
}
_OPERATION_CYCLES = (0.06, 0.3)
_DIVISION_CYCLES = (0.7, 4.0)
_FUNCTION_CYCLES = (1.0, 10.0)
_EFFECT_CYCLES = (8.0, 6.0)
_DATA_BRANCH_CYCLES = (0.3, 3.0)
_ITERATIONS = 8
_IDLE_FACTOR = 3  # Where data decides how often each lane loops, most wait for the last.


@dataclass(frozen=True, slots=True)
class Joining:
    """Blocks that are `width` threads across may run side by side, in rows of up to `threads`."""

    width: int
    threads: int


@dataclass(frozen=True, slots=True)
class Plan:
    layout: Layout
    width: int
    has_warps: bool = False
    joining: Joining | None = None

    @property
    def description(self) -> str:
        if self.layout is THREADS:
            return "one thread at a time, which suits its irregular accesses"
        return "warps in lockstep" if self.has_warps else f"{self.width} SIMD lanes"


def plan_kernel(body: Body) -> Plan:
    if needs_warps(body):
        return Plan(ROWS, WARP_WIDTH, has_warps=True)
    # A kernel that cannot tell which threads share a warp may be cut up as suits the CPU.
    if (block_width := joinable_width(body)) is None:
        width = _width_within_block(body)
        body, _ = align_gangs(body, width, has_whole_warps=False)
    accesses = Accesses(body, find_uniformity(body, ROWS.thread_index, {}))
    if _may_run_singly(body) and _Costs(accesses).favour_single_threads(body):
        return Plan(THREADS, WARP_WIDTH)
    if block_width is None:
        return Plan(ROWS, width)
    threads = _LONG_ROW if _streams(body, accesses) else WARP_WIDTH
    return Plan(ROWS, WARP_WIDTH, joining=Joining(block_width, threads))


def _width_within_block(body: Body) -> int:
    if uses_rows(body):
        return ROW_WIDTH
    # Some kernels make rows of their own, by dividing threadIdx.x.
    narrow, wide = (align_gangs(body, w, has_whole_warps=False)[1] for w in (ROW_WIDTH, WARP_WIDTH))
    return ROW_WIDTH if narrow > wide else WARP_WIDTH


def _may_run_singly(body: Body) -> bool:
    prints = any(call.role in (Role.PRINT, Role.ASSERTION) for call in walk.calls(body))
    return not prints and not walk.has_barrier(body)


def _streams(body: Body, accesses: Accesses) -> bool:
    """Other kernels may count on a block's tile to stay in the cache."""
    for stmt in walk.statements(body):
        if isinstance(stmt, Loop) and not _is_short(stmt):
            return False
        for expr in evaluated(stmt):
            if isinstance(expr, Index) and accesses.pattern(expr) is Pattern.STEPPED:
                return False
    return True


def _is_short(loop: Loop) -> bool:
    return (bound := _constant_bound(loop)) is not None and bound <= _ITERATIONS


class _Costs:
    def __init__(self, accesses: Accesses) -> None:
        self._accesses = accesses
        self._lanes = self._single = 0.0

    def favour_single_threads(self, body: Body) -> bool:
        self._add_body(body, 1, 1)
        return self._single < 0.8 * self._lanes

    def _add_body(self, body: Body, times: float, idleness: float) -> None:
        for stmt in body:
            inner_times, inner_idleness = times, idleness
            if isinstance(stmt, Loop):
                inner_times *= min(_constant_bound(stmt) or _ITERATIONS, _ITERATIONS)
                inner_idleness *= _IDLE_FACTOR if self._ends_by_data(stmt) else 1
            cycles = [self._cycles(expr) for expr in evaluated(stmt)]
            if isinstance(stmt, If) and self._accesses.depends_on_data(stmt.condition):
                cycles.append(_DATA_BRANCH_CYCLES)
            self._lanes += inner_times * inner_idleness * sum(lanes for lanes, _ in cycles)
            self._single += inner_times * sum(single for _, single in cycles)
            for inner in walk.bodies(stmt):
                self._add_body(inner, inner_times, inner_idleness)

    def _ends_by_data(self, loop: Loop) -> bool:
        def leaves(stmt: Stmt) -> bool:
            return any(target != (loop.label, True) for target in walk.escaping_targets(stmt))

        exits = (s.condition for s in loop.body if isinstance(s, If) and leaves(s))
        return any(map(self._accesses.depends_on_data, [loop.condition, *exits]))

    def _cycles(self, expr: Expr) -> tuple[float, float]:
        match expr:
            case Var() | Index() | Member():
                return _ACCESS_CYCLES[self._accesses.pattern(expr)]
            case Call(has_effects=True):
                return _EFFECT_CYCLES
            case Call(callee) if isinstance(callee, Function) or not is_integer(expr.type):
                return _FUNCTION_CYCLES
            case Binary("/" | "%"):
                return _DIVISION_CYCLES
            case Binary() | Unary() | Select() | Call():
                lanes, single = _OPERATION_CYCLES
                return lanes * (2 if expr.type == DOUBLE else 1), single
        return 0, 0


def _constant_bound(loop: Loop) -> int | None:
    """What the loop's counter is compared with: most often about the number of its turns."""
    if isinstance(loop.condition, Binary) and loop.condition.operator in ("<", "<="):
        bound = constant_value(loop.condition.right)
        return None if bound is None else abs(bound) + 1
    return None
