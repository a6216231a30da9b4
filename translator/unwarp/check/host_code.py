"""Finds out whether the host code of a ported tree still does what the source's does.

Kernels are checked on the inputs that the tree's own host code gives them, which says nothing of
that code. So if its text is not that of a fresh port, both programs run and leave a trace.
"""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from unwarp.build.fingerprints import files_beneath
from unwarp.check.agent import Agent, Version
from unwarp.check.buffers import Buffers
from unwarp.check.harness import Harness
from unwarp.check.launches import Launch
from unwarp.check.layouts import leaves
from unwarp.check.live import check_program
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
    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self.steps: list[Step] = []

    def add(self, launch: Launch) -> None:
        self.steps.append(Step(launch.kernel.name, _digests(self._trial.agent, launch)))


def has_other_host_code(harness: Harness) -> bool:
    assert harness.tree is not None
    assert harness.fresh_tree is not None
    return _host_texts(harness.tree) != _host_texts(harness.fresh_tree)


def compare_hosts(
    ported: Trace, fresh: Harness, policy: Policy, arguments: Sequence[str]
) -> Diagnostic | None:
    def trace() -> list[Step]:
        trial = Trial(fresh, replace(policy, is_silent=True), lambda _diagnostic: None)
        steps = Trace(trial)
        check_program(trial, arguments, steps.add)
        return steps.steps

    if any(_READS_INPUT.search(path.read_bytes()) for path in fresh.user_files):
        return _not_compared("the program reads its standard input")
    original = trace()
    if original == ported.steps:
        return None
    if trace() != original:
        return _not_compared("the program's results change from run to run")
    found = outdated(f"its host code {_first_difference(original, ported.steps)}")
    return replace(found, remedy=f"{found.remedy}; if that is meant, pass --kernels-only")


def _first_difference(original: list[Step], ported: list[Step]) -> str:
    pairs = enumerate(zip_longest(original, ported), 1)
    number, (wanted, got) = next(pair for pair in pairs if pair[1][0] != pair[1][1])
    if wanted is None or got is None or wanted.kernel != got.kernel:
        own, other = (f"'{step.kernel}'" if step else "nothing" for step in (got, wanted))
        return f"launches {own} where the source's launches {other}"
    names = (name for name in wanted.digests | got.digests)
    name = next(name for name in names if wanted.digests.get(name) != got.digests.get(name))
    return f"ends launch {number}, of '{got.kernel}', with other values in '{name}'"


def _not_compared(why: str) -> Diagnostic:
    message = f"the tree's host code is not the source's, and cannot be compared with it: {why}"
    remedy = "port the source again if it has changed"
    return Diagnostic("not-checked", message, remedy, severity=Severity.WARNING)


def _host_texts(tree: Path) -> list[list[bytes]]:
    """Without comments, layout and file names."""
    files = (f for f in files_beneath(tree / "src") if not f.name.endswith(".device.cpp"))
    texts = (_ADDED.sub(b"", file.read_bytes()) for file in files)
    return sorted(
        [t.text for t in tokens(text) if t.kind is not TokenKind.COMMENT] for text in texts
    )


def _digests(agent: Agent, launch: Launch) -> dict[str, str]:
    """Pointers and padding are left out, since they change from run to run."""
    buffers, digests = Buffers(launch, agent.read), {}
    for region in filter(buffers.is_reached, launch.regions):
        for buffer in buffers.within(region, margins=False):
            digest = hashlib.sha256()
            for address, size in buffer.pieces():
                data = agent.read(address, size, Version.LIVE)
                for leaf in leaves(buffer.element):
                    if not isinstance(leaf.type, Pointer):
                        digest.update(
                            np.ascontiguousarray(leaf.values(data, size_of(buffer.element))).data
                        )
            digests[buffer.name] = digest.hexdigest()
    return digests
