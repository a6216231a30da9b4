"""Runs a program twice: to check its launches, and then undisturbed, to profile them."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from unwarp.build.platforms import PLATFORMS
from unwarp.check.harness import Harness, prepared
from unwarp.check.live import check_program
from unwarp.check.trial import Policy, Trial
from unwarp.ir.interface import Signature
from unwarp.report.analysis import diagnostics_of
from unwarp.report.devices import least_time
from unwarp.report.model import Porting, Profile, Program, TimedLaunch
from unwarp.source.diagnostics import Diagnostic, Severity

MOST_TIMED_LAUNCHES = 20_000  # In a run's timeline. Its totals have them all.
_NANOSECOND = 1e-9


def run_program(
    program: Program,
    target: str,
    policy: Policy,
    arguments: Sequence[str],
    progress: Callable[[str], None],
) -> None:
    """Adds the evidence to the program and to its kernels."""
    diagnostics = program.run_diagnostics[target] = []
    if not program.findings.has_main:
        message = f"'{program.name}' has no main, so its kernels were not run"
        remedy = "report on it together with a source that launches them"
        diagnostics.append(Diagnostic("no-main", message, remedy, severity=Severity.REMARK))
        return
    options = replace(program.options, target=target)
    settings = replace(program.settings, target=target)
    try:
        with prepared(options, settings, progress) as harness:
            progress("Checking")
            with _counting_into(""):
                outcome = check_program(Trial(harness, policy, _ignore), arguments)
            diagnostics += outcome.diagnostics
            for result in outcome.kernels:
                if porting := _porting_of(program, result.kernel, target):
                    porting.check = result
            if any(result.launches for result in outcome.kernels):
                progress("Profiling")
                diagnostics += _profile(program, harness, policy, arguments)
    except BrokenPipeError:
        raise
    except Exception as error:
        diagnostics += diagnostics_of(error, None)


def _ignore(_diagnostic: Diagnostic) -> None:
    """The report has it later."""


def _porting_of(program: Program, kernel: Signature, target: str) -> Porting | None:
    found = program.findings.kernels.get((kernel.name, kernel.span))
    return found.targets.get(target) if found else None


@contextmanager
def _counting_into(path: str) -> Iterator[None]:
    before = os.environ.get("UNWARP_COUNTERS", "")
    os.environ["UNWARP_COUNTERS"] = path
    try:
        yield
    finally:
        os.environ["UNWARP_COUNTERS"] = before


class _Timings:
    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self.counts: Counter[str] = Counter()  # By the kernels' keys.
        self.seconds: dict[str, float] = defaultdict(float)
        self.launches: list[TimedLaunch] = []

    def take(self) -> None:
        agent, origin = self._trial.agent, None
        agent.profile()
        agent.resume()
        while (event := agent.process.next_message()) is not None:
            for launch in event["launches"] if event["event"] == "timings" else ():
                origin = origin or launch["start"]
                if kernel := self._trial.kernels.get(launch["kernel"]):
                    self._add(kernel, launch, origin)

    def _add(self, kernel: Signature, launch: dict[str, Any], origin: int) -> None:
        start, end = ((launch[key] - origin) * _NANOSECOND for key in ("start", "end"))
        self.counts[kernel.key] += 1
        self.seconds[kernel.key] += end - start
        if len(self.launches) < MOST_TIMED_LAUNCHES:
            shape = tuple(launch["grid"]), tuple(launch["block"])
            self.launches.append(TimedLaunch(kernel.name, start, end - start, *shape))


def _profile(
    program: Program, harness: Harness, policy: Policy, arguments: Sequence[str]
) -> list[Diagnostic]:
    target = harness.target
    trial = Trial(replace(harness, reference=None), policy, _ignore)
    timings = _Timings(trial)
    with TemporaryDirectory() as folder:
        counters = Path(folder, "counters.json")
        with _counting_into(str(counters)):
            outcome = trial.run(arguments, timings.take)
        counted = json.loads(counters.read_bytes())["kernels"] if counters.exists() else []
    if not outcome.passed:  # The totals of part of a run would mislead.
        return outcome.diagnostics

    launched = [trial.kernels[key] for key in timings.counts]
    profiles = {k.key: Profile(timings.counts[k.key], timings.seconds[k.key]) for k in launched}
    program.launches[target] = timings.launches
    if PLATFORMS[target].is_emulated:
        profiles = _modelled(launched, timings.counts, counted, target)
        each = {trial.kernels[key].name: p.seconds / p.launches for key, p in profiles.items()}
        program.launches[target] = list(_back_to_back(timings.launches, each))
    for key, profile in profiles.items():
        if porting := _porting_of(program, trial.kernels[key], target):
            porting.profile = profile
    return []


def _modelled(
    launched: list[Signature], counts: Counter[str], counted: list[dict[str, Any]], target: str
) -> dict[str, Profile]:
    """An emulator counts by name, so kernels that share one get no profile."""
    entries = {entry["name"]: entry for entry in counted}
    uses = Counter(kernel.name for kernel in launched)
    profiles = {}
    for kernel in (k for k in launched if uses[k.name] == 1 and k.name in entries):
        entry = entries[kernel.name]
        counters = {key: value for key, value in entry.items() if not isinstance(value, str)}
        if "modelled_seconds" in entry:
            seconds, bound_by = entry["modelled_seconds"], entry["bound_by"]
        else:
            seconds, bound_by = least_time(target, counters)
        profiles[kernel.key] = Profile(counts[kernel.key], seconds, True, bound_by, counters)
    return profiles


def _back_to_back(launches: list[TimedLaunch], seconds: dict[str, float]) -> Iterator[TimedLaunch]:
    now = 0.0
    for launch in (launch for launch in launches if launch.kernel in seconds):
        yield replace(launch, start=now, seconds=seconds[launch.kernel])
        now += seconds[launch.kernel]
