"""Takes a kernel from one thread's view to a function that runs one block on the CPU."""

from dataclasses import dataclass, replace

from unwarp.analysis.lockstep import find_spin_wait, needs_warps, uses_rows
from unwarp.analysis.uniformity import find_uniformity
from unwarp.ir import walk
from unwarp.ir.nodes import Function, Kernel, Phase, Storage, Symbol
from unwarp.ir.types import size_of
from unwarp.ir.unit import Fallback
from unwarp.ir.verify import Stage, verify
from unwarp.passes.carry import carry_across_phases
from unwarp.passes.dead_code import remove_dead_code
from unwarp.passes.inline import inlined_size
from unwarp.passes.lanes.blocks import ROWS, WARPS, run_in_gangs, static_variables
from unwarp.passes.lanes.functions import Clones
from unwarp.passes.phases import form_phases
from unwarp.passes.simplify import simplify_kernel
from unwarp.passes.tidy_control import tidy_control

WARP_WIDTH = 32
ROW_WIDTH = 16  # Blocks with rows are most often 16 threads across.
_MOST_THREADS = 1024
_MOST_STATEMENTS = 50_000  # More would keep the C++ compiler busy for hours.


@dataclass(frozen=True, slots=True)
class CpuKernel:
    function: Function
    width: int
    parameter_count: int
    variables: tuple[Symbol, ...]  # The global ones, which follow the parameters.
    static_shared_bytes: int
    max_threads: int
    method: str


class Lowering:
    """Lowers the kernels of one file, which share their helper functions."""

    def __init__(self) -> None:
        self.clones = {WARP_WIDTH: Clones(), ROW_WIDTH: Clones()}

    def lower(self, kernel: Kernel) -> CpuKernel | Fallback:
        if inlined_size(kernel.body) > _MOST_STATEMENTS:
            return Fallback(f"over {_MOST_STATEMENTS:,} statements, once inlined", kernel.span)
        kernel = simplify_kernel(kernel)
        if loop := find_spin_wait(kernel.body):
            return Fallback("a loop that waits for another thread", loop.span)
        # A kernel that cannot tell which threads share a warp may be cut up as suits the CPU.
        layout = WARPS if needs_warps(kernel.body) else ROWS
        width = ROW_WIDTH if layout is ROWS and uses_rows(kernel.body) else WARP_WIDTH

        facts = find_uniformity(kernel.body, layout.thread_index, {})
        body, facts = form_phases(kernel.body, facts)
        body = tidy_control(remove_dead_code(body))  # Flags that no later phase tests.
        body = carry_across_phases(body, facts)
        verify(body, Stage.BLOCK)

        function = run_in_gangs(replace(kernel, body=body), facts, layout, self.clones[width])
        verify(function.body, Stage.DEVICE, function.parameters)

        phases = sum(isinstance(stmt, Phase) for stmt in walk.statements(body))
        gangs = "warps in lockstep" if layout is WARPS else f"{width} SIMD lanes"
        shared = static_variables(kernel.body, Storage.SHARED)
        return CpuKernel(
            function,
            width,
            len(kernel.parameters),
            tuple(static_variables(body, Storage.GLOBAL)),
            sum(size_of(symbol.type) for symbol in shared),
            min(kernel.max_threads or _MOST_THREADS, _MOST_THREADS),
            gangs + (f", {phases} phases" if phases > 1 else ""),
        )
