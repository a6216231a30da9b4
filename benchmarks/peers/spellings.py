"""Finds the way of writing a twin that a peer runs fastest, and remembers it."""

import hashlib
import itertools
import json
import statistics
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from .opencl import Peer, twin_source
from .problem import KERNELS, Problem
from .timing import Clock, Run, mistake_of, time_in_turns

_MEMORY = Path(__file__).parents[2] / "build" / "spellings"
_HEAT_ROUNDS, _FINALISTS, _FINAL_ROUNDS = 3, 3, 7
_HOPELESS = 2.0  # What is this many times slower than the best gets no more tries.


@dataclass(frozen=True)
class Spelling:
    index: str
    uses_global_id: bool = True
    keeps_restrict: bool = True  # It can make Intel's code twice as slow.
    uses_sub_groups: bool = False  # For sums, in place of local memory.
    width: int = 0  # Of a sub-group, and so of Intel's vectors. Zero lets the runtime choose.
    states_shape: bool = True
    uses_native_exp: bool = True  # On some processors Intel's is far less exact than __expf.

    def macros(self) -> list[str]:
        return [
            f"INDEX={self.index}",
            f"USE_GLOBAL_ID={self.uses_global_id:d}",
            f"KEEP_RESTRICT={self.keeps_restrict:d}",
            f"USE_SUB_GROUPS={self.uses_sub_groups:d}",
            f"WIDTH={self.width}",
            f"STATE_SHAPE={self.states_shape:d}",
            f"FAST_EXP={'native_exp' if self.uses_native_exp else 'exp'}",
        ]

    def __str__(self) -> str:
        remarks = {
            "group ids": not self.uses_global_id,
            "no restrict": not self.keeps_restrict,
            "sub-groups": self.uses_sub_groups,
            f"width {self.width}": self.width,
            "no shape": not self.states_shape,
            "exp": not self.uses_native_exp,
        }
        return ", ".join([self.index, *(text for text, holds in remarks.items() if holds)])


def _openers(peer: Peer, name: str) -> list[Spelling]:
    if peer.name == "PoCL":  # It takes seconds to compile each one, and has no sub-groups.
        return [Spelling("int"), Spelling("size_t")]
    twin = (KERNELS / f"{name}.cl").read_text()
    choices = itertools.product(
        ("int", "uint", "long", "size_t"),
        (True, False) if "GLOBAL(" in twin else (True,),
        (True, False) if "restrict" in twin else (True,),
        ((False, 0), (True, 0), (True, 32)) if "block_sum.h" in twin else ((False, 0),),
    )
    return [Spelling(*choice, *summing) for *choice, summing in choices]


def _variations(peer: Peer, leader: Spelling) -> list[Spelling]:
    """Hints that are tried on the leader alone, since every combination would take too long."""
    if peer.name == "PoCL":
        changes = [{"uses_global_id": False}, {"keeps_restrict": False}]
    else:
        changes = [{"states_shape": False}, {"width": 16}, {"width": 32}]
    return [replace(leader, **change) for change in changes]


def is_hopeless(run: Run, rival: Run | None, problem: Problem, clock: Clock) -> bool:
    if rival is None:
        return False
    seconds = time_in_turns({run: run, rival: rival}, problem, 2, clock)
    return min(seconds[run]) > _HOPELESS * min(seconds[rival])


def _record(peer: Peer, name: str, problem: Problem) -> Path:
    shapes = [(launch.grid, launch.block) for launch in problem.launches]
    digest = hashlib.sha256(f"{peer.version}{shapes}{twin_source(name)}".encode()).hexdigest()
    return _MEMORY / f"{name}-{peer.name}-{digest[:12]}.json"


def _search(
    peer: Peer, name: str, problem: Problem, clock: Clock, rival: Run | None
) -> dict[Spelling, Run]:
    """The finalists, fastest first."""
    runs: dict[Spelling, Run] = {}
    least: dict[Spelling, float] = {}

    def hold_heats(spellings: Iterable[Spelling]) -> list[Spelling]:
        entrants = {s: peer.twin_run(name, problem, s.macros()) for s in spellings if s not in runs}
        runs.update(entrants)
        for heat in range(_HEAT_ROUNDS):
            for spelling, [seconds] in time_in_turns(entrants, problem, 1, clock).items():
                least[spelling] = min(seconds, least.get(spelling, seconds))
            if heat > 0:  # A first launch may include compiling.
                limit = _HOPELESS * min(least.values())
                entrants = {s: run for s, run in entrants.items() if least[s] < limit}
        return sorted(least, key=least.__getitem__)

    openers = _openers(peer, name)
    if "FAST_EXP" in twin_source(name) and mistake_of(
        peer.twin_run(name, problem, openers[0].macros()), problem
    ):
        openers = [replace(spelling, uses_native_exp=False) for spelling in openers]
    leader = hold_heats(openers)[0]
    if is_hopeless(runs[leader], rival, problem, clock):
        return {leader: runs[leader]}
    finalists = {s: runs[s] for s in hold_heats(_variations(peer, leader))[:_FINALISTS]}
    final = time_in_turns(finalists, problem, _FINAL_ROUNDS, clock)
    return {s: runs[s] for s in sorted(finalists, key=lambda s: statistics.median(final[s]))}


def best_twin(
    peer: Peer, name: str, problem: Problem, clock: Clock, rival: Run | None, *, may_recall: bool
) -> tuple[Spelling, Run] | None:
    """The fastest spelling that gives the right answer, if a finalist does.

    The search is cut short for a peer that is far behind `rival`."""
    record = _record(peer, name, problem)
    if may_recall and record.exists():
        known = Spelling(**json.loads(record.read_text()))
        finalists = {known: peer.twin_run(name, problem, known.macros())}
    else:
        finalists = _search(peer, name, problem, clock, rival)
    for spelling, run in finalists.items():
        if mistake_of(run, problem) is None:
            _MEMORY.mkdir(parents=True, exist_ok=True)
            record.write_text(json.dumps(asdict(spelling)))
            return spelling, run
    return None
