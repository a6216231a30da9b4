"""Measures how much faster unwarp runs a problem on all its threads than on one."""

import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache

from .ported import ported_run
from .problem import Problem
from .problems import make_problem
from .timing import Run, paired_ratio, time_once


@cache
def _prepared_for_one_thread(name: str) -> tuple[Run, Problem]:
    os.environ["UNWARP_THREADS"] = "1"
    problem = make_problem(name)
    run = ported_run(name, problem)
    run()
    return run, problem


def _time_on_one_thread(name: str) -> float:
    return time_once(*_prepared_for_one_thread(name), time.perf_counter)


def speed_up_of(run: Run, name: str, problem: Problem, rounds: int) -> float:
    """A pool's size is fixed for its process, so a second process takes turns with this one."""
    alone, together = [], []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other:
        for _ in range(rounds):
            alone.append(other.submit(_time_on_one_thread, name).result())
            together.append(time_once(run, problem, time.perf_counter))
    return paired_ratio(alone, together)
