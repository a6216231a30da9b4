"""Measures one problem: unwarp against each peer's best spelling."""

import statistics
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import unwarp

from .opencl import Peer
from .ported import ported_run
from .problems import make_problem
from .scaling import speed_up_of
from .spellings import best_twin, is_hopeless
from .timing import mistake_of, paired_ratio, time_in_turns

OURS = "unwarp"


class FailureError(Exception):
    """There is no ratio for the problem."""


@dataclass(frozen=True)
class Rules:
    rounds: int
    uses_cpu_time: bool
    is_quick: bool  # Recalls spellings, and leaves out a peer that is far behind the first.
    measures_speed_up: bool


@dataclass
class Result:
    name: str
    traffic: int
    flops: int
    is_double: bool
    is_compute_bound: bool
    seconds: dict[str, list[float]]  # Each contestant's, in each round.
    spellings: dict[str, str] = field(default_factory=dict)
    best_peer: str | None = None
    ratio: float | None = None  # Our time over the best peer's.
    speed_up: float | None = None  # Ours, over one thread.

    def median(self, contestant: str) -> float:
        return statistics.median(self.seconds[contestant])


def hold_contest(name: str, peers: Sequence[Peer], rules: Rules) -> Result:
    clock = time.process_time if rules.uses_cpu_time else time.perf_counter
    problem = make_problem(name)
    try:
        runs = {OURS: ported_run(name, problem)}
        mistake = mistake_of(runs[OURS], problem)
    except (unwarp.BuildError, unwarp.KernelError) as error:
        raise FailureError(str(error)) from None
    if mistake:
        raise FailureError(f"unwarp's answer differs from NumPy's: {mistake}")

    spellings, rival = {}, None
    for peer in peers:
        twin = best_twin(peer, name, problem, clock, rival, may_recall=rules.is_quick)
        if twin is None:
            print(f"{name}: {peer.name} gives the wrong answer", file=sys.stderr)
        elif not (rules.is_quick and is_hopeless(twin[1], rival, problem, clock)):
            spellings[peer.name], runs[peer.name] = str(twin[0]), twin[1]
            rival = rival or twin[1]
    if peers and not spellings:
        raise FailureError("no peer's answer agrees with NumPy's")

    seconds = time_in_turns(runs, problem, rules.rounds, clock)
    facts = (problem.traffic, problem.flops, problem.is_double, problem.is_compute_bound)
    result = Result(name, *facts, seconds, spellings)
    if spellings:
        result.best_peer = min(spellings, key=result.median)
        result.ratio = paired_ratio(seconds[OURS], seconds[result.best_peer])
    if rules.measures_speed_up and problem.is_compute_bound:
        result.speed_up = speed_up_of(runs[OURS], name, problem, rules.rounds)
    return result


def mean_ratio(results: Sequence[Result]) -> float | None:
    ratios = [result.ratio for result in results if result.ratio]
    return statistics.geometric_mean(ratios) if ratios else None
