"""Checks and times contestants, in turns, on the same arrays."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias, TypeVar

from .problem import Problem

Clock: TypeAlias = Callable[[], float]
Run: TypeAlias = Callable[[], None]  # Returns when the problem's last launch has finished.
Key = TypeVar("Key")

# Idle workers spin before they sleep, Intel's for about a millisecond.
_SETTLING_SECONDS = 0.005


def mistake_of(run: Run, problem: Problem) -> str | None:
    problem.reset()
    run()
    return problem.mistake()


def time_once(run: Run, problem: Problem, clock: Clock) -> float:
    if problem.needs_reset:
        problem.reset()
    time.sleep(_SETTLING_SECONDS)
    start = clock()
    run()
    return clock() - start


def time_in_turns(
    runs: Mapping[Key, Run], problem: Problem, rounds: int, clock: Clock
) -> dict[Key, list[float]]:
    """Each contestant's seconds in each round."""
    seconds: dict[Key, list[float]] = {key: [] for key in runs}
    order = list(runs)
    for _ in range(rounds):
        for key in order:
            seconds[key].append(time_once(runs[key], problem, clock))
        order.reverse()  # Going first or last may matter.
    return seconds


def paired_ratio(first: Sequence[float], second: Sequence[float]) -> float:
    """The median within rounds, which cancels slow changes in the machine's speed."""
    return statistics.median(a / b for a, b in zip(first, second, strict=True))
