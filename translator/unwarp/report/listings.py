"""Cuts each kernel's code out of a device file, and ties its lines to the user's."""

import ast
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from unwarp.ir.unit import KernelInstance
from unwarp.pipeline.outcomes import PortedUnit
from unwarp.report.model import Listing
from unwarp.source.files import plain_text

_DIRECTIVE = re.compile(r'#line (\d+) (".*")')
_FUNCTION = re.compile(r"^(// [^\n]*, from [^\n]*:\d+)\n(.*?^\})$", re.MULTILINE | re.DOTALL)


def listings_of(unit: PortedUnit) -> Iterator[tuple[KernelInstance, Listing]]:
    """Each tuned kernel's usual version. The unit's device code must have line directives."""
    versions: dict[str, list[str]] = defaultdict(list)
    for heading, code in _FUNCTION.findall(
        unit.device_code.module.text if unit.device_code else ""
    ):
        versions[heading].append(code)
    for instance in unit.tuned:
        span = instance.definition.span
        own = versions[f"// {plain_text(instance.name)}, from {span.file_name}:{span.line}"]
        yield instance, _linked(min(own, key=_is_spare))


def _is_spare(code: str) -> bool:
    return bool(re.search(r"_(of_any_shape|in_general)\w*\(", code.partition("{\n")[0]))


def _linked(code: str) -> Listing:
    lines: list[tuple[str, tuple[Path, int] | None]] = []
    origin = None
    for line in code.split("\n"):
        if directive := _DIRECTIVE.fullmatch(line):
            origin = _path(directive[2]), int(directive[1])
        else:
            lines.append((line, None if line.strip() == "}" else origin))
            origin = None
    return tuple(lines)


@cache
def _path(literal: str) -> Path:
    return Path(os.fsdecode(ast.literal_eval("b" + literal.replace("\\?", "?"))))
