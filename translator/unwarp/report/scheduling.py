"""Analyses many programs side by side, each in a process that may crash."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from unwarp.build.fingerprints import own_fingerprint
from unwarp.build.objects import cpu_count
from unwarp.pipeline.isolation import run_each_isolated
from unwarp.port import Options
from unwarp.report.analysis import Task, analyse, diagnostics_of
from unwarp.report.model import Findings, Program
from unwarp.source.files import SourceFile, Span
from unwarp.source.launches import rewrite_cuda_syntax
from unwarp.targets.choice import lowering_for
from unwarp.targets.interface import Naming

Progress = Callable[[str], None]


def analyse_programs(
    programs: Sequence[Program], targets: Sequence[str], progress: Progress, *, with_listings: bool
) -> None:
    """Fills in each program's findings."""
    workers = cpu_count()
    parts = min(len(targets), -(-workers // max(len(programs), 1)))
    owners, tasks = [], []
    for program in programs:
        for group in _split(targets, len(targets) if program.depends_on_target else parts):
            owners.append(program)
            tasks.append(Task(program.options, group, with_listings))

    _warm_up(programs[0].options, targets)

    def run_all(tasks: Sequence[Task]) -> list[Findings | Exception]:
        def show(done: int) -> None:
            progress(f"Analysing: {done} of {len(tasks)}")

        return run_each_isolated([partial(analyse, task) for task in tasks], workers, show)

    for program, task, result in zip(owners, tasks, run_all(tasks), strict=True):
        program.findings.merge(
            _salvage(task, result, run_all) if isinstance(result, Exception) else result
        )
    for program in programs:
        program.findings.match_refused_kernels()


def _warm_up(options: Options, targets: Sequence[str]) -> None:
    """Does once, before any fork, what each process would do again."""
    own_fingerprint()
    rewrite_cuda_syntax(SourceFile(Path(), b"kernel<<<1, 1>>>();"))  # Builds the grammar.
    for target in targets:
        lowering_for(replace(options, target=target)).write([], Naming("", "", False))


def _salvage(
    task: Task, error: Exception, run_all: Callable[[Sequence[Task]], list[Findings | Exception]]
) -> Findings:
    """Finds the sources that fail by themselves, and analyses the program without them."""
    sources = task.options.sources
    probes = [replace(task, options=replace(task.options, sources=(s,))) for s in sources]
    ruled_out = {
        source.path: diagnostics_of(alone, Span(source.path, 1, 1))
        for source, alone in zip(sources, run_all(probes) if sources[1:] else [error], strict=True)
        if isinstance(alone, Exception)
    }
    result = run_all([replace(task, ruled_out=ruled_out)])[0] if ruled_out else error
    if isinstance(result, Findings):
        return result
    common = diagnostics_of(result, Span(sources[0].path, 1, 1))
    ruled_out = {source.path: ruled_out.get(source.path, common) for source in sources}
    last = run_all([replace(task, ruled_out=ruled_out)])[0]
    if isinstance(last, Findings):
        return last
    return Findings(diagnostics={target: list(common) for target in task.targets})


def _split(targets: Sequence[str], count: int) -> Iterator[tuple[str, ...]]:
    return (tuple(targets[first::count]) for first in range(count))
