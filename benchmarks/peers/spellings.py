"""Finds the way of writing a twin that a peer runs fastest, and remembers it."""

import hashlib
import itertools
import statistics
from dataclasses import dataclass
from pathlib import Path

from .opencl import Peer, twin_source
from .problem import KERNELS, Problem
from .timing import Clock, Run, mistake_of, time_in_turns

_MEMORY = Path(__file__).parents[2] / "build" / "spellings"
_HEAT_ROUNDS, _FINALISTS, _FINAL_ROUNDS = 2, 3, 7


@dataclass(frozen=True)
class Spelling:
    index: str
    uses_global_id: bool
    sub_group_size: int | None  # None reduces in local memory; 0 leaves the size to the runtime.

    def macros(self) -> list[str]:
        return [
            f"INDEX={self.index}",
            f"USE_GLOBAL_ID={self.uses_global_id:d}",
            f"USE_SUB_GROUPS={self.sub_group_size is not None:d}",
            f"SUB_GROUP_SIZE={self.sub_group_size or 0}",
        ]

    def __str__(self) -> str:
        words = [self.index] + ["group * size + local"] * (not self.uses_global_id)
        if self.sub_group_size is not None:
            words.append("sub-groups" + f" of {self.sub_group_size}" * bool(self.sub_group_size))
        return ", ".join(words)


def _candidates(peer: Peer, name: str) -> list[Spelling]:
    twin = (KERNELS / f"{name}.cl").read_text()
    ids = (True, False) if "GLOBAL(" in twin else (True,)
    sizes = (None, 0, 32) if "block_sum.h" in twin and peer.has_sub_groups else (None,)
    choices = itertools.product(("int", "uint", "long", "size_t"), ids, sizes)
    return [Spelling(*choice) for choice in choices]


def _record(peer: Peer, name: str, problem: Problem) -> Path:
    shapes = [(launch.grid, launch.block) for launch in problem.launches]
    digest = hashlib.sha256(f"{peer.version}{shapes}{twin_source(name)}".encode()).hexdigest()
    return _MEMORY / f"{name}-{peer.name}-{digest[:12]}"


def _fastest(runs: dict[Spelling, Run], problem: Problem, clock: Clock) -> Spelling:
    heats = time_in_turns(runs, problem, _HEAT_ROUNDS, clock)
    finalists = sorted(runs, key=lambda spelling: min(heats[spelling]))[:_FINALISTS]
    final = time_in_turns({key: runs[key] for key in finalists}, problem, _FINAL_ROUNDS, clock)
    return min(finalists, key=lambda spelling: statistics.median(final[spelling]))


def best_twin(
    peer: Peer, name: str, problem: Problem, clock: Clock, *, may_recall: bool
) -> tuple[Spelling, Run] | None:
    """The fastest spelling that gives the right answer, if any does."""
    candidates, record = _candidates(peer, name), _record(peer, name, problem)
    if may_recall and record.exists():
        candidates = [c for c in candidates if str(c) == record.read_text()] or candidates
    runs = {spelling: peer.twin_run(name, problem, spelling.macros()) for spelling in candidates}
    while runs:
        best = _fastest(runs, problem, clock) if len(runs) > 1 else next(iter(runs))
        if mistake_of(runs[best], problem) is None:
            _MEMORY.mkdir(parents=True, exist_ok=True)
            record.write_text(str(best))
            return best, runs[best]
        del runs[best]
    return None
