"""Finds out whether the host code of a ported tree still does what the source's does.

Kernels are checked on the inputs that the tree's own host code gives them, which says nothing of
that code. So if its text is not that of a fresh port, both programs run and leave a trace.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from unwarp.build.fingerprints import files_beneath
from unwarp.check.agent import Agent
from unwarp.check.buffers import Buffers
from unwarp.check.following import follow, require_success
from unwarp.check.harness import Harness
from unwarp.check.launches import Launch
from unwarp.check.layouts import leaves
from unwarp.check.live import run_original
from unwarp.check.outdated import outdated
from unwarp.check.trial import Policy, Trial
from unwarp.ir.types import Pointer, size_of
from unwarp.source.diagnostics import Diagnostic, Severity
from unwarp.source.lexing import TokenKind, tokens

_ADDED = re.compile(rb"^#line .*|\\$|^// Added by unwarp[\s\S]*", re.MULTILINE)
_READS_INPUT = re.compile(rb"\b(stdin|cin|scanf|getchar|STDIN_FILENO)\b")


@dataclass(frozen=True, slots=True)
class Step:
    kernel: str
    digests: dict[str, str]  # Of what the launch left in each buffer.


class Trace:
    """What a check has seen, for as long as another run can be expected to see the same."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.steps: list[Step] = []
        self.cut_short: str | None = None  # Why later launches are missing.
        self.unsteady: set[str] = set()  # Buffers whose digests in the last step say nothing.

    def add(self, launch: Launch) -> None:
        if self.cut_short is not None:
            return
        name = launch.kernel.name
        if launch.has_other_threads:
            self.cut_short = "the program has several threads"
        elif not self.trial.keeps_expected:
            self.cut_short = f"launch {launch.number} of '{name}' was not checked"
        else:
            self.steps.append(step := _step(self.trial.agent, launch))
            if moving := self.trial.results[launch.kernel.key].order_dependent:
                self.cut_short = f"the results of '{name}' are order-dependent"
                self.unsteady = {b for b in step.digests if any(m.startswith(b) for m in moving)}

    def comparable(self, steps: list[Step]) -> list[Step]:
        if not steps or not self.unsteady:
            return steps
        digests = {b: digest for b, digest in steps[-1].digests.items() if b not in self.unsteady}
        return [*steps[:-1], Step(steps[-1].kernel, digests)]


class _SeenEnoughError(Exception):
    pass


def has_other_host_code(harness: Harness) -> bool:
    assert harness.tree is not None
    assert harness.fresh_tree is not None
    return _host_texts(harness.tree) != _host_texts(harness.fresh_tree)


def compare_hosts(
    trace: Trace, tree: Harness, fresh: Harness, policy: Policy, arguments: Sequence[str]
) -> Diagnostic:
    """An error if the two programs launch otherwise, and else a warning that says what is known."""
    count = len(trace.steps) + (trace.cut_short is None)  # One more shows whether it goes on.

    def rerun(harness: Harness) -> list[Step]:
        return trace.comparable(_first_steps(harness, policy, arguments, count))

    for key in trace.trial.foreign_kernels:
        return _behind(f"launches {key}, which the source lacks")
    if any(_READS_INPUT.search(path.read_bytes()) for path in tree.user_files if path.is_file()):
        return other_host_code("it was not compared, since the program reads its standard input")
    if count == 0:
        return other_host_code(f"it was not compared, since {trace.cut_short}")
    ported, original = trace.comparable(trace.steps), rerun(fresh)
    if original == ported:
        if trace.cut_short is None:
            return other_host_code("its launches are the same, and the rest was not compared")
        return other_host_code(
            f"it was compared only up to launch {count}, since {trace.cut_short}"
        )
    # In this order, a seed that is taken from the clock cannot stay the same for each program.
    if rerun(tree) != ported or rerun(fresh) != original:
        return other_host_code("it was not compared, since results change from run to run")
    return _behind(_first_difference(original, ported))


def _behind(deed: str) -> Diagnostic:
    found = outdated(f"its host code {deed}")
    return replace(found, remedy=f"{found.remedy}; if that is meant, pass --kernels-only")


def other_host_code(consequence: str) -> Diagnostic:
    message = f"the tree's host code is not the source's; {consequence}"
    remedy = "port the source again if it has changed; if that is meant, pass --kernels-only"
    return Diagnostic("host-code-differs", message, remedy, severity=Severity.WARNING)


def _first_steps(
    harness: Harness, policy: Policy, arguments: Sequence[str], count: int
) -> list[Step]:
    trial = Trial(harness, replace(policy, is_silent=True), lambda _diagnostic: None)
    steps: list[Step] = []

    def at_launch(launch: Launch) -> int:
        fault = run_original(trial, launch)
        steps.append(_step(trial.agent, launch))
        if len(steps) == count:
            raise _SeenEnoughError
        return fault

    with suppress(_SeenEnoughError):
        trial.run(arguments, lambda: require_success(trial, follow(trial, at_launch)))
    return steps


def _first_difference(original: list[Step], ported: list[Step]) -> str:
    pairs = enumerate(zip_longest(original, ported), 1)
    number, (wanted, got) = next(pair for pair in pairs if pair[1][0] != pair[1][1])
    if wanted is None or got is None or wanted.kernel != got.kernel:
        own, other = (f"'{step.kernel}'" if step else "nothing" for step in (got, wanted))
        return f"launches {own} where the source's launches {other}, as launch {number}"
    names = (name for name in wanted.digests | got.digests)
    name = next(name for name in names if wanted.digests.get(name) != got.digests.get(name))
    return f"ends launch {number}, of '{got.kernel}', with other values in '{name}'"


def _host_texts(tree: Path) -> list[list[bytes]]:
    """Without comments, layout and file names."""
    files = (f for f in files_beneath(tree / "src") if not f.name.endswith(".device.cpp"))
    texts = (_ADDED.sub(b"", file.read_bytes()) for file in files)
    return sorted(
        [t.text for t in tokens(text) if t.kind is not TokenKind.COMMENT] for text in texts
    )


def _step(agent: Agent, launch: Launch) -> Step:
    """Pointers and padding are left out, since they change from run to run."""
    buffers = Buffers(launch, agent.read)
    digests: dict[str, hashlib.blake2b] = defaultdict(hashlib.blake2b)
    for region in filter(buffers.is_reached, launch.regions):
        for buffer in buffers.within(region, margins=False):
            numbers = [n for n in leaves(buffer.element) if not isinstance(n.type, Pointer)]
            for address, size in buffer.pieces():
                data = agent.read(address, size)
                for leaf in numbers:
                    values = leaf.values(data, size_of(buffer.element))
                    digests[buffer.name].update(np.ascontiguousarray(values).data)
    return Step(launch.kernel.name, {name: found.hexdigest() for name, found in digests.items()})
