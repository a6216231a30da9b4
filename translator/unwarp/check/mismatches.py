"""Tells the user how a port differs from what was expected of it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from unwarp.check.comparison import Difference, Example, Part
from unwarp.check.launches import Launch
from unwarp.check.results import Evidence, Mismatch
from unwarp.source.diagnostics import Diagnostic

_PARTS_SHOWN = 8
_CORRECT = "correct the port, or port the source again if it has changed"


@dataclass(frozen=True, slots=True)
class Failure:
    details: str
    remedy: str = _CORRECT
    mismatch: Mismatch | None = None
    error: float = math.inf

    def diagnostic(self, launch: Launch, truth: Evidence) -> Diagnostic:
        subject = f"launch {launch.number} of '{launch.kernel.name}' differs from the {truth.value}"
        shape = f"the launch had a grid of {launch.grid} and blocks of {launch.block}"
        message = f"{subject}: {self.details}\n{shape}"
        return Diagnostic("mismatch", message, self.remedy, launch.kernel.span)


def lone_fault(complaint: str) -> Failure:
    """`complaint` is what the port wrote to stderr."""
    lines = ["only the port failed an assertion, or trapped", *complaint.splitlines()[:1]]
    return Failure("\n".join(lines))


def stray_write(launch: Launch, part: Part, place: Example) -> Failure:
    details = f"only the port writes {place.element}, outside its allocation"
    return Failure(details, mismatch=_described(launch, part, place, 1))


def wrong_values(launch: Launch, failing: Mapping[Part, Difference]) -> Failure:
    names = [parameter.name for parameter in launch.kernel.parameters]
    firsts = {part: difference.first for part, difference in failing.items() if difference.first}

    def position(part: Part) -> tuple[int, int]:
        root = part.buffer.root
        return names.index(root) if root in names else len(names), firsts[part].address

    parts = sorted(firsts, key=position)
    found = [_described(launch, part, firsts[part], failing[part].failing) for part in parts]
    lines = [_sentence(m, part, firsts[part]) for m, part in zip(found, parts, strict=True)]
    if len(lines) > _PARTS_SHOWN:
        lines[_PARTS_SHOWN:] = [f"and {len(lines) - _PARTS_SHOWN} more buffers differ"]
    remedy = f"{_CORRECT}; if the kernel may have a race, pass --sanitize"
    if all(part.is_float and not d.has_unmatched_nan for part, d in failing.items()):
        remedy += "; if this is only rounding, set --tolerance"
    return Failure("\n".join(lines), remedy, found[0], max(d.worst for d in failing.values()))


def _described(launch: Launch, part: Part, first: Example, differing: int) -> Mismatch:
    place = (launch.number, part.buffer.root, first.element, first.index)
    return Mismatch(*place, first.expected, first.actual, differing, part.count)


def _sentence(mismatch: Mismatch, part: Part, first: Example) -> str:
    region = part.buffer.region
    is_inside = region.start <= first.address < region.end
    element = mismatch.element + ("" if is_inside else ", outside its allocation,")
    verb = "differs" if mismatch.differing == 1 else "differ"
    return (
        f"{element} is {mismatch.actual}, but should be {mismatch.expected}; "
        f"{mismatch.differing} of {mismatch.total} elements {verb}"
    )
