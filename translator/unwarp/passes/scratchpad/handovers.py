"""Orders a store before another thread's read of it, where the kernel has no barrier between them.

s[t] = v; w = s[t + 1];   ->   s[t] = v; barrier; w = s[t + 1];

That is a race, but one that a GPU's warps let programs get away with. Threads that run one after
the other would not.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from unwarp.analysis.accesses import read_by
from unwarp.analysis.affine import Affine, fixed_definitions
from unwarp.analysis.pointers import Buffer, Pointers, Roots
from unwarp.analysis.uniformity import Uniformity
from unwarp.ir import walk
from unwarp.ir.nodes import Assign, Barrier, Body, Expr, Index, Member, Purpose, Stmt, Var
from unwarp.passes.scratchpad.variables import is_shared

_WARP_SIZE = 32


@dataclass(frozen=True, slots=True)
class _Store:
    place: Expr
    roots: Roots
    is_conditional: bool


def order_handovers(body: Body, facts: Uniformity) -> Body:
    return _Handovers(body, facts).body(body)


class _Handovers:
    def __init__(self, body: Body, facts: Uniformity) -> None:
        self._facts, self._pointers = facts, Pointers(body)
        self._affine = Affine(fixed_definitions(body), lambda s: not facts.of(Var(s)).is_varying)

    def body(self, body: Body) -> Body:
        result: list[Stmt] = []
        pending: list[_Store] = []
        for stmt in body:
            if walk.has_barrier([stmt]):
                pending = []
            elif pending and self._reads_another_threads(stmt, pending):
                result.append(Barrier(stmt.span, purpose=Purpose.ORDER))
                pending = []
            result.append(ordered := walk.map_bodies(stmt, self.body))
            if not walk.has_barrier([ordered]):
                pending += self._stores(stmt)
        return tuple(result)

    def _stores(self, stmt: Stmt) -> Iterator[_Store]:
        for inner in walk.statements([stmt]):
            if isinstance(inner, Assign) and (roots := self._common_roots(inner.place)):
                yield _Store(inner.place, roots, inner is not stmt)

    def _common_roots(self, place: Expr) -> Roots:
        """Those that all threads can reach."""
        roots = self._pointers.of_place(place)
        return frozenset(root for root in roots if isinstance(root, Buffer) or is_shared(root))

    def _reads_another_threads(self, stmt: Stmt, stores: list[_Store]) -> bool:
        return any(
            roots & store.roots and self._may_hand_over(store, place)
            for inner in walk.statements([stmt])
            for place in read_by(inner)
            if isinstance(place, Var | Index | Member) and (roots := self._common_roots(place))
            for store in stores
        )

    def _may_hand_over(self, store: _Store, read: Expr) -> bool:
        stores_vary, reads_vary = (
            self._facts.of_address(place).is_varying for place in (store.place, read)
        )
        stored, wanted = self._affine.of_address(store.place), self._affine.of_address(read)
        if stored and wanted and stored.step and wanted.plus(stored, -1).is_constant:
            threads, rest = divmod(wanted.constant - stored.constant, stored.step)
            return not rest and 0 < abs(threads) < _WARP_SIZE
        # A barrier costs a kernel its strips, but one with shared memory has none to lose.
        if any(map(is_shared, store.roots)):
            return store.place != read or (store.is_conditional and not reads_vary)
        return stores_vary and not reads_vary
