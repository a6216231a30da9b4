"""Which variables a thread may still read, at the points where its path can part from others'."""

from dataclasses import dataclass, field

from unwarp.analysis.usage import read_symbols
from unwarp.ir import walk
from unwarp.ir.nodes import (
    Assign,
    Body,
    If,
    Jump,
    Loop,
    Phase,
    Return,
    Scope,
    Stmt,
    Symbol,
    Target,
    Var,
)

Live = frozenset[Symbol]


@dataclass(slots=True)
class Liveness:
    at_entry: Live = frozenset()
    at_target: dict[Target, Live] = field(default_factory=dict)
    at_head: dict[Loop, Live] = field(default_factory=dict)
    at_else: dict[If, Live] = field(default_factory=dict)
    after: dict[If, Live] = field(default_factory=dict)


def find_liveness(body: Body) -> Liveness:
    """Nothing is live after the body."""
    liveness = Liveness()
    # Each sweep carries what it learns once around every loop.
    while True:
        sweep = _Sweep(liveness)
        liveness.at_entry = sweep.before_body(body, frozenset())
        if not sweep.has_grown:
            return liveness


class _Sweep:
    def __init__(self, liveness: Liveness) -> None:
        self._liveness = liveness
        self.has_grown = False

    def before_body(self, body: Body, live: Live) -> Live:
        for stmt in reversed(body):
            live = self._before(stmt, live)
        return live

    def _before(self, stmt: Stmt, after: Live) -> Live:
        facts = self._liveness
        reads = frozenset(read_symbols(stmt))
        match stmt:
            case If():
                facts.after[stmt] = after
                facts.at_else[stmt] = self.before_body(stmt.otherwise, after)
                return reads | facts.at_else[stmt] | self.before_body(stmt.then, after)
            case Loop():
                return self._before_loop(stmt, reads, after)
            case Scope() | Phase():
                facts.at_target[stmt.label, False] = after
                return self.before_body(stmt.body, after)
            case Jump():
                return facts.at_target[stmt.target]
            case Return():
                return reads
            case Assign(Var(symbol)):
                return (after - {symbol}) | reads
        return (after - {walk.declared_symbol(stmt)}) | reads

    def _before_loop(self, loop: Loop, reads: Live, after: Live) -> Live:
        facts = self._liveness
        head = facts.at_head.get(loop, frozenset())
        facts.at_target[loop.label, False] = after
        step = facts.at_target[loop.label, True] = self.before_body(loop.step, head)
        facts.at_head[loop] = reads | after | self.before_body(loop.body, step)
        self.has_grown |= facts.at_head[loop] != head
        return facts.at_head[loop]
