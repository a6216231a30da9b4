"""Lets a block's threads take turns in loops that leap through memory.

for (i = index; i < n; i += threads_in_grid) a[i] = 0;   ->   for (...) { a[i] = 0; barrier; }

Left to itself, a gang would touch a few bytes of every page before the next gang began. In turns,
the block reads each stretch in order, which the hardware can prefetch. A barrier changes nothing
for a kernel that has no race. A loop with more work would lose by moving its variables in and out
of memory, so there each gang prefetches for those that follow.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from unwarp.analysis.accesses import Accesses, Pattern, evaluated
from unwarp.analysis.origins import Origins
from unwarp.analysis.usage import written_symbol
from unwarp.ir import walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import (
    Assign,
    Barrier,
    Binary,
    Body,
    Builtin,
    Expr,
    If,
    Index,
    Loop,
    Purpose,
    Scope,
    Stmt,
    Symbol,
    Var,
)
from unwarp.ir.types import Pointer
from unwarp.passes.prefetch import prefetch_later_turn, with_prefetches

_FAR = 1024  # Elements.


def interleave_threads(body: Body, accesses: Accesses, is_light: Callable[[Loop], bool]) -> Body:
    return _Interleaving(body, accesses, is_light).body(body)


class _Interleaving:
    def __init__(self, body: Body, accesses: Accesses, is_light: Callable[[Loop], bool]) -> None:
        self._accesses, self._is_light = accesses, is_light
        self._origins = Origins(body)

    def body(self, body: Body) -> Body:
        return tuple(map(self._statement, body))

    def _statement(self, stmt: Stmt) -> Stmt:
        # Threads could not wait in both arms of a branch.
        if isinstance(stmt, Scope) or (isinstance(stmt, If) and not stmt.otherwise):
            return walk.map_bodies(stmt, self.body)
        return self._loop(stmt) if isinstance(stmt, Loop) else stmt

    def _loop(self, loop: Loop) -> Loop:
        inside = list(walk.statements([*loop.body, *loop.step]))
        if any(isinstance(stmt, Loop | Barrier) for stmt in inside):
            return loop
        steps: dict[Symbol, list[Expr]] = defaultdict(list)
        for stmt in inside:
            if isinstance(stmt, Assign) and (symbol := written_symbol(stmt)):
                steps[symbol] += walk.parts(stmt)
        places = (e for stmt in inside for e in evaluated(stmt) if isinstance(e, Index))
        streams = list(dict.fromkeys(place for place in places if self._streams(place, steps)))
        if not streams:
            return loop
        if self._is_light(loop) and not self._is_irregular(loop):
            fetches = prefetch_later_turn(loop, streams, self._accesses)
            return replace(
                loop, body=(*fetches, *loop.body, Barrier(loop.span, purpose=Purpose.TURNS))
            )
        return replace(loop, body=with_prefetches(loop.body, streams.__contains__))

    def _is_irregular(self, loop: Loop) -> bool:
        """With other ways out, the flags that threads would need cost more than is gained."""
        has_jumps = any(walk.escaping_targets(stmt) for stmt in loop.body)
        return has_jumps or self._accesses.depends_on_data(loop.condition)

    def _streams(self, place: Index, steps: dict[Symbol, list[Expr]]) -> bool:
        if not isinstance(place.base.type, Pointer):
            return False
        if self._accesses.pattern(place) not in (Pattern.CONTIGUOUS, Pattern.STEPPED):
            return False
        if not self._origins.is_for_one_block(place):
            return False
        sources = self._origins.of(walk.address_operands(place))
        counters = [e.symbol for e in sources if isinstance(e, Var) and e.symbol in steps]
        if any(self._mentions_grid(steps[counter]) for counter in counters):
            return True
        products = (e for e in sources if isinstance(e, Binary) and e.operator == "*")
        return self._accesses.pattern(place) is Pattern.CONTIGUOUS and any(
            self._scales(product, set(counters)) for product in products
        )

    def _mentions_grid(self, parts: list[Expr]) -> bool:
        return any(
            isinstance(e, Builtin) and e.variable == "gridDim" for e in self._origins.of(parts)
        )

    def _scales(self, product: Binary, counters: set[Symbol]) -> bool:
        """Whether it multiplies something that the loop changes by something large, or unknown."""
        for moving, factor in ((product.left, product.right), (product.right, product.left)):
            size = constant_value(factor)
            is_block_size = Builtin("blockDim", "x") in walk.subexpressions([factor])
            moves = any(
                isinstance(e, Var) and e.symbol in counters for e in self._origins.of([moving])
            )
            if moves and not is_block_size and (size is None or size >= _FAR):
                return True
        return False
