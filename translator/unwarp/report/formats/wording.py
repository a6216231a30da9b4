"""Phrases and tables that the formats for people share."""

from collections.abc import Iterator
from dataclasses import dataclass

from unwarp.report.devices import assumptions
from unwarp.report.model import Kernel, Porting, Profile, Report, Status
from unwarp.report.verdict import Blocker, Verdict
from unwarp.source.files import Span
from unwarp.source.rendering import display_path
from unwarp.targets.description import Budget, Description

CAVEAT = "Accelerator code is emulated, not vendor-compiled, and its times are modelled."
STATUS_WORDS = {
    Status.PORTS: "ports",
    Status.WARNINGS: "ports with warnings",
    Status.BLOCKED: "blocked",
}


@dataclass(frozen=True, slots=True)
class SharedBlocker:
    """A blocker that holds back the same kernels and programs on all of `targets`."""

    blocker: Blocker
    targets: list[str]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def place(span: Span | None) -> str:
    return f"{display_path(span.path)}:{span.line}" if span else ""


def size(count: float) -> str:
    for unit, scale in (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)):
        if count >= scale:
            return f"{round(count / scale, 1):g} {unit}"
    return f"{count:g} B"


def duration(seconds: float) -> str:
    units = (("s", 1.0), ("ms", 1e-3), ("us", 1e-6))
    unit, scale = next((each for each in units if seconds >= each[1]), ("ns", 1e-9))
    return f"{float(f'{seconds / scale:.3g}'):g} {unit}"


def headline(report: Report) -> str:
    sources = {source.path for program in report.programs for source in program.options.sources}
    kernels, programs = sum(1 for _ in report.kernels()), len(report.programs)
    files = counted(len(sources), "source")
    return f"{counted(kernels, 'kernel')} in {counted(programs, 'program')}, from {files}"


def verdict_table(report: Report, verdicts: list[Verdict]) -> list[list[str]]:
    """The first row is the heading."""
    heading = ["Target", "Kernels that port", "With warnings", "Blocked", "Programs", "Effort"]
    rows = [heading + ["Checks"] * report.has_run]
    for verdict in verdicts:
        porting = len(report.programs) - verdict.programs[Status.BLOCKED]
        rows.append(
            [
                verdict.target,
                *(str(verdict.kernels[status]) for status in Status),
                f"{porting} of {len(report.programs)} port",
                verdict.grade + f" ({counted(verdict.lines, 'line')})" * bool(verdict.lines),
                *[checks(verdict)] * report.has_run,
            ]
        )
    return rows


def checks(verdict: Verdict) -> str:
    parts = [f"{count} {word}" for word, count in _check_counts(verdict)]
    parts += [f"{counted(verdict.failed_runs, 'run')} failed"] * bool(verdict.failed_runs)
    return ", ".join(parts) or "none"


def _check_counts(verdict: Verdict) -> Iterator[tuple[str, int]]:
    plurals = {"agrees": "agree", "differs": "differ"}
    for word, count in sorted(verdict.checks.items()):
        yield word if count == 1 else plurals.get(word, word), count


def shared_blockers(verdicts: list[Verdict]) -> list[SharedBlocker]:
    found: dict[object, SharedBlocker] = {}
    for verdict in verdicts:
        for blocker in verdict.blockers:
            key = blocker.cause, frozenset(blocker.kernels), frozenset(blocker.programs)
            found.setdefault(key, SharedBlocker(blocker, [])).targets.append(verdict.target)
    return sorted(found.values(), key=lambda s: (-len(s.blocker.kernels), -len(s.blocker.programs)))


def some_targets(targets: list[str], report: Report) -> str:
    return "all" if len(targets) == len(report.targets) > 1 else ", ".join(targets)


def shared_assumptions(report: Report) -> dict[str, tuple[str, ...]]:
    """By the targets that make them."""
    found: dict[tuple[str, ...], list[str]] = {}
    for target in report.targets:
        found.setdefault(tuple(assumptions(target)), []).append(target)
    return {" and ".join(targets): texts for texts, targets in found.items() if texts}


def budget_text(budget: Budget) -> str:
    return f"{budget.name} {size(budget.used)} of {size(budget.capacity)}"


def memory_text(description: Description) -> str:
    return ", ".join(budget_text(budget) for budget in description.budgets if budget.used)


def copies_text(description: Description) -> str:
    return ", ".join(f"{t.buffer} ({t.method}, {t.direction})" for t in description.transfers)


def time_text(profile: Profile) -> str:
    kind = "modelled" if profile.is_modelled else "measured"
    launches = f"{profile.launches:,} launch{'es' * (profile.launches != 1)}"
    bound = f", bound by {profile.bound_by}".replace("_", " ") * bool(profile.bound_by)
    least = "at least " * (profile.is_modelled and "modelled_seconds" not in profile.counters)
    return f"{least}{duration(profile.seconds)} {kind} for {launches}{bound}"


def evidence(porting: Porting) -> Iterator[tuple[str, str]]:
    """What a run has shown, under labels."""
    if check := porting.check:
        tally = f"{check.checked} of {check.launches} launches compared with the reference"
        parts = [check.verdict.value, *[tally] * bool(check.checked), *check.notes]
        yield "check", "; ".join(parts)
    if profile := porting.profile:
        yield "time", time_text(profile)
        if counters := profile.counters:
            ways = (
                f"{size(counters[f'bytes_{way}'])} {way} by {counters[f'copies_{way}']:,} copies"
                for way in ("in", "out")
            )
            yield "moved", ", ".join(ways)


def portings(kernel: Kernel, report: Report) -> Iterator[tuple[str, Porting]]:
    return ((name, kernel.targets[name]) for name in report.targets if name in kernel.targets)


def targets_of(kernel: Kernel, report: Report) -> dict[object, list[str]]:
    """For each of the kernel's diagnostics. A hazard holds for all."""
    found: dict[object, list[str]] = {hazard: list(report.targets) for hazard in kernel.hazards}
    for target, porting in portings(kernel, report):
        failure = porting.check and porting.check.failure
        for diagnostic in dict.fromkeys(filter(None, [*porting.diagnostics, failure])):
            found.setdefault(diagnostic, []).append(target)
    return found
