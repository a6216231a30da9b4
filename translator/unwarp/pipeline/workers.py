"""Ports the sources of a program side by side, and only those that have changed.

Each is first ported alone. One whose kernels need other files is left for a second round, when it
is known which files those are.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from unwarp.build.objects import cpu_count
from unwarp.host.editing import Editor
from unwarp.pipeline.drafts import Draft, DraftShelf, digests, pack, unpack
from unwarp.pipeline.inputs import Inputs
from unwarp.pipeline.isolation import PARSING, Progress, run_each_isolated
from unwarp.pipeline.outcomes import PortedUnit
from unwarp.pipeline.parsing import parse_all
from unwarp.pipeline.precompiled import header_stamps
from unwarp.pipeline.units import ParsedFiles, port_unit
from unwarp.port import CountedStep, Options, Source, providers_of
from unwarp.source.files import SourceFile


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


def port_apart(
    namespaces: Mapping[Source, str], inputs: Inputs, options: Options, progress: Progress
) -> list[PortedUnit]:
    """`namespaces` has an entry for each source. Must run in a process that may fork."""
    program = _Program(namespaces, inputs, options)
    while True:
        drafts = _drafts([_Task(source) for source in namespaces], program, progress)
        # Only Clang can follow `#include MACRO`. What it finds there may change any file's text.
        found = [inputs.add(p, s.include_dirs) for s in drafts for p in drafts[s].texts]
        if not any(found) and not _separate_variables(drafts.values(), inputs):
            break
    links = {source: draft.links for source, draft in drafts.items()}
    waiting = (source for source, draft in drafts.items() if draft.packed is None)
    drafts |= _drafts([_Task(s, providers_of(links[s], links)) for s in waiting], program, progress)
    return [unpack(draft, inputs) for draft in drafts.values()]


def _separate_variables(drafts: Collection[Draft], inputs: Inputs) -> bool:
    """Makes static the device variables that several files define. True if there were any.

    nvcc takes such a program only without -rdc, and then gives each file its own variable.
    """
    counts = Counter(name for draft in drafts for name in draft.variable_starts)
    editor, paths = Editor(keeps_line_numbers=True), set()
    for draft in drafts:
        for name, (path, start) in draft.variable_starts.items():
            if counts[name] > 1:
                editor.insert(inputs.files[path], start, b"static ")
                paths.add(path)
    inputs.amend([SourceFile(path, editor.result(inputs.files[path])) for path in paths])
    return bool(paths)


def _drafts(tasks: Sequence[_Task], program: _Program, progress: Progress) -> dict[Source, Draft]:
    shelf = DraftShelf(program.inputs, program.options)
    keys = {
        task: shelf.key({s: program.namespaces[s] for s in task.sources}, task.providers is None)
        for task in tasks
    }
    drafts = {task: draft for task in tasks if (draft := shelf.find(keys[task]))}
    missing = [task for task in tasks if task not in drafts]

    def show_count(done: int) -> None:
        step = CountedStep("Porting" if tasks[0].providers is None else "Joining device code")
        step.done, step.total = done, len(missing)
        progress(step)

    works = [partial(_work, task, program, partial(shelf.keep, keys[task])) for task in missing]
    results = run_each_isolated(works, cpu_count(), show_count)
    for task, result in zip(missing, results, strict=True):
        if isinstance(result, Exception):
            raise result
        drafts[task] = result
    return {task.source: drafts[task] for task in tasks}


def _work(
    task: _Task, program: _Program, keep: Callable[[Draft], None], progress: Progress
) -> Draft:
    inputs, options = program.inputs, program.options
    progress(PARSING)
    readers, _ = parse_all(task.sources, inputs, options)
    progress("Porting")
    links, packed = readers[0].links(), None
    if task.providers is not None or not links.waits_for_others:
        by_source = dict(zip(task.sources, readers, strict=True))
        files = ParsedFiles(by_source, program.namespaces, inputs)
        packed = pack(port_unit(task.source, files, options), inputs, options)
    read = [path for reader in readers for path in (reader.request.path, *reader.included_files())]
    texts = digests(sorted(map(inputs.identify, read)), inputs)
    system = {name: found for reader in readers for name, found in header_stamps(reader).items()}
    draft = Draft(links, readers[0].variable_starts(), texts, system, packed)
    keep(draft)
    return draft
