"""Finds the macros that hold only a part of a launch."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from unwarp.source.chevrons import configurations, end_of_use
from unwarp.source.files import SourceFile
from unwarp.source.passages import Macro, Passage, split_passages

_CHEVRONS = re.compile(rb"<[\s\\]*<[\s\\]*<")
# Each file of a program is asked once for every other.
_bodies: WeakKeyDictionary[SourceFile, list[Passage]] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class LaunchMacros:
    configurations: frozenset[Macro]  # `#define ARGS(g, b) <<<g, b>>>`
    heads: frozenset[Macro]  # `#define LAUNCH(k) k<<<1, 2>>>`, whose user adds the arguments.


def may_have_chevrons(file: SourceFile) -> bool:
    return _CHEVRONS.search(file.data) is not None


def find_launch_macros(files: Iterable[SourceFile]) -> LaunchMacros:
    bodies = [body for file in files for body in _macro_bodies(file)]
    found = LaunchMacros(frozenset(), frozenset())
    # One such macro may be written in terms of another.
    while (grown := _classify(bodies, found)) != found:
        found = grown
    return found


def _macro_bodies(file: SourceFile) -> list[Passage]:
    if file not in _bodies:
        is_relevant = b"define" in file.data and may_have_chevrons(file)
        _bodies[file] = split_passages(file.data)[1:] if is_relevant else []
    return _bodies[file]


def _classify(bodies: list[Passage], known: LaunchMacros) -> LaunchMacros:
    whole, heads = set(known.configurations), set(known.heads)
    head_names = {macro.name: macro for macro in known.heads}
    for body in bodies:
        assert body.macro is not None
        last = len(body.tokens) - 1
        for configuration in configurations(body, known.configurations):
            if configuration.last == last:
                (heads if configuration.first > 0 else whole).add(body.macro)
        if (head := head_names.get(body.text(0))) and end_of_use(body, 0, head) == last:
            heads.add(body.macro)
    return LaunchMacros(frozenset(whole), frozenset(heads))
