"""Ports the sources of a program side by side, and only those that have changed.

Each is first ported alone. One whose kernels need other files is left for a second round, when it
is known which files those are.
"""

import multiprocessing
import os
import threading
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass

from unwarp.build.objects import cpu_count
from unwarp.pipeline.drafts import Draft, DraftShelf, digests, pack, unpack
from unwarp.pipeline.inputs import Inputs
from unwarp.pipeline.isolation import PARSING, Progress
from unwarp.pipeline.outcomes import PortedUnit
from unwarp.pipeline.parsing import parse_all
from unwarp.pipeline.precompiled import header_stamps
from unwarp.pipeline.units import ParsedFiles, port_unit
from unwarp.port import CountedStep, Options, Source, providers_of


@dataclass(frozen=True, slots=True)
class _Task:
    source: Source
    providers: tuple[Source, ...] | None = None  # None in the first round.

    @property
    def sources(self) -> list[Source]:
        return [self.source, *(self.providers or ())]


@dataclass(frozen=True, slots=True)
class _Program:
    namespaces: Mapping[Source, str]
    inputs: Inputs
    options: Options


_in_this_worker: _Program


def port_apart(
    namespaces: Mapping[Source, str], inputs: Inputs, options: Options, progress: Progress
) -> list[PortedUnit]:
    """`namespaces` has an entry for each source. Must run in a process that may fork."""
    program = _Program(namespaces, inputs, options)
    while True:
        drafts = _drafts([_Task(source) for source in namespaces], program, progress)
        # Only Clang can follow `#include MACRO`. What it finds there may change any file's text.
        found = [inputs.add(p, s.include_dirs) for s in drafts for p in drafts[s].texts]
        if not any(found):
            break
    links = {source: draft.links for source, draft in drafts.items()}
    waiting = (source for source, draft in drafts.items() if draft.packed is None)
    drafts |= _drafts([_Task(s, providers_of(links[s], links)) for s in waiting], program, progress)
    return [unpack(draft, inputs) for draft in drafts.values()]


def _drafts(tasks: Sequence[_Task], program: _Program, progress: Progress) -> dict[Source, Draft]:
    shelf = DraftShelf(program.inputs, program.options)
    keys = {
        task: shelf.key({s: program.namespaces[s] for s in task.sources}, task.providers is None)
        for task in tasks
    }
    drafts = {task: draft for task in tasks if (draft := shelf.find(keys[task]))}
    missing = [task for task in tasks if task not in drafts]
    results = _carry_out(missing, program, progress)
    for done, task in enumerate(missing):
        step = CountedStep(f"Porting {task.source.path.name}")
        step.done, step.total = done, len(missing)
        progress(step)
        drafts[task] = next(results)
        shelf.keep(keys[task], drafts[task])
    results.close()
    return {task.source: drafts[task] for task in tasks}


def _carry_out(
    tasks: Sequence[_Task], program: _Program, progress: Progress
) -> Generator[Draft, None, None]:
    count, context = min(cpu_count(), len(tasks)), multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(count, context, _start_worker, (program,))
    try:
        yield from pool.map(_work, tasks)
    except BrokenProcessPool:
        # If Clang crashed, it does so again here, where the cause is recognised.
        progress(PARSING)
        for task in tasks:
            parse_all(task.sources, program.inputs, program.options)
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(program: _Program) -> None:
    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    global _in_this_worker
    _in_this_worker = program
    threading.Thread(target=end_with_parent, daemon=True).start()


def _work(task: _Task) -> Draft:
    inputs, options = _in_this_worker.inputs, _in_this_worker.options
    readers, _ = parse_all(task.sources, inputs, options)
    links, packed = readers[0].links(), None
    if task.providers is not None or not links.waits_for_others:
        by_source = dict(zip(task.sources, readers, strict=True))
        files = ParsedFiles(by_source, _in_this_worker.namespaces, inputs)
        packed = pack(port_unit(task.source, files, options), inputs, options)
    read = [path for reader in readers for path in (reader.request.path, *reader.included_files())]
    texts = digests(sorted(map(inputs.identify, read)), inputs)
    system = {name: found for reader in readers for name, found in header_stamps(reader).items()}
    return Draft(links, texts, system, packed)
