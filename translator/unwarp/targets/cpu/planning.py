"""Chooses how a kernel's threads are grouped."""

from dataclasses import dataclass
from functools import partial

from unwarp.analysis.accesses import Accesses, Pattern, evaluated
from unwarp.analysis.block_edges import joinable_width
from unwarp.analysis.lockstep import may_pass_values, needs_warps, uses_rows
from unwarp.analysis.uniformity import Uniformity, compares_wide_lanes, find_uniformity
from unwarp.ir import walk
from unwarp.ir.nodes import (
    Body,
    Index,
    Loop,
    Role,
)
from unwarp.ir.types import DOUBLE
from unwarp.passes.align_gangs import align_gangs
from unwarp.passes.delay_stores import delay_stores
from unwarp.passes.interleave import interleave_threads
from unwarp.passes.lanes.blocks import ROWS, THREADS, Layout
from unwarp.passes.prefetch import prefetch_next_tiles
from unwarp.passes.reuse_loads import reuse_loads
from unwarp.passes.spare_stores import spare_stores
from unwarp.source.diagnostics import Diagnostic
from unwarp.targets.cpu.costs import favours_single_threads, is_long, is_short, waits_on_memory
from unwarp.targets.cpu.remarks import access_remarks

WARP_WIDTH = 32
ROW_WIDTH = 16  # Blocks with rows are most often 16 threads across.
_LONG_ROW = 16384  # Threads. Rows this long let a streaming kernel read memory in order.
_MOST_WIDE_DOUBLES = 8  # With more variables, narrower gangs spill less.
_ROW_WITH_STATE = 1024  # What its threads carry between phases has to stay in the cache.


@dataclass(frozen=True, slots=True)
class Joining:
    """Blocks that are `width` threads across may run side by side, in rows of up to `threads`."""

    width: int
    threads: int


@dataclass(frozen=True, slots=True)
class Plan:
    body: Body  # Rewritten to suit the rest.
    layout: Layout
    width: int
    remarks: tuple[Diagnostic, ...]
    has_warps: bool = False
    joining: Joining | None = None

    @property
    def description(self) -> str:
        if self.layout is THREADS:
            return "one thread at a time, which suits its irregular accesses"
        return "warps in lockstep" if self.has_warps else f"{self.width} SIMD lanes"


def plan_kernel(body: Body) -> Plan:
    # A kernel that cannot tell which threads share a warp may be cut up as suits the CPU.
    has_warps, block_width = needs_warps(body), joinable_width(body)
    width = WARP_WIDTH if has_warps or block_width is not None else _width_within_block(body)
    aligned, _ = align_gangs(body, width, has_whole_warps=has_warps)
    facts = find_uniformity(aligned, ROWS.thread_index, {})
    accesses = Accesses(aligned, facts)
    remarks = tuple(access_remarks(aligned, accesses))
    keeps_width = has_warps or (block_width is None and may_pass_values(body))
    if not keeps_width and _may_run_singly(body) and favours_single_threads(aligned, accesses):
        return Plan(spare_stores(body), THREADS, WARP_WIDTH, remarks)
    if not keeps_width and (_is_mostly_wide(aligned, facts) or _walks_own_rows(aligned, accesses)):
        width = ROW_WIDTH
    interleaved = interleave_threads(aligned, accesses, partial(waits_on_memory, accesses=accesses))
    rewritten = reuse_loads(delay_stores(interleaved, accesses), accesses)
    rewritten = spare_stores(rewritten)
    if block_width is None:
        if uses_rows(body):
            rewritten = prefetch_next_tiles(rewritten, accesses)
        return Plan(rewritten, ROWS, width, remarks, has_warps)
    threads = _LONG_ROW if _streams(aligned, accesses) else WARP_WIDTH
    if walk.has_barrier(interleaved):
        threads = _ROW_WITH_STATE
    return Plan(rewritten, ROWS, width, remarks, joining=Joining(block_width, threads))


def _width_within_block(body: Body) -> int:
    if uses_rows(body):
        return ROW_WIDTH
    # Some kernels make rows of their own, by dividing threadIdx.x.
    narrow, wide = (align_gangs(body, w, has_whole_warps=False)[1] for w in (ROW_WIDTH, WARP_WIDTH))
    return ROW_WIDTH if narrow > wide else WARP_WIDTH


def _is_mostly_wide(body: Body, facts: Uniformity) -> bool:
    """Whether values of 64 bits, or the masks that they decide, would fill the registers."""
    doubles = sum(s.type == DOUBLE and shape.is_varying for s, shape in facts.shapes.items())
    tests = (stmt.condition for stmt in walk.statements(body) if isinstance(stmt, Loop))
    return doubles > _MOST_WIDE_DOUBLES or any(compares_wide_lanes(test, facts) for test in tests)


def _walks_own_rows(body: Body, accesses: Accesses) -> bool:
    """Whether a long loop keeps a cache line busy for each lane. Rows often share a cache set."""
    loops = [s for s in walk.statements(body) if isinstance(s, Loop) and is_long(s)]
    return any(
        accesses.pattern(expr) is Pattern.STEPPED and accesses.has_wide_step(expr)
        for stmt in walk.statements(loops)
        for expr in evaluated(stmt)
        if isinstance(expr, Index)
    )


def _may_run_singly(body: Body) -> bool:
    prints = any(call.role in (Role.PRINT, Role.ASSERTION) for call in walk.calls(body))
    return not prints and not walk.has_barrier(body)


def _streams(body: Body, accesses: Accesses) -> bool:
    """Other kernels may count on a block's tile to stay in the cache."""
    for stmt in walk.statements(body):
        if isinstance(stmt, Loop) and not is_short(stmt):
            return False
        for expr in evaluated(stmt):
            if isinstance(expr, Index) and accesses.pattern(expr) is Pattern.STEPPED:
                return False
    return True
