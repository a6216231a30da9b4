"""Sums up what a file's kernels do, so that two files' versions of one can be compared."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import fields, is_dataclass

from unwarp.build.fingerprints import key_of
from unwarp.ir.nodes import Comment, Const, Function, Label, String, Symbol
from unwarp.ir.types import Pointer
from unwarp.ir.unit import Fallback, KernelInstance, Unit
from unwarp.pipeline.outcomes import PortedUnit
from unwarp.port import SharedKernel

_WITHOUT_EFFECT = ("span", "comments")
# Two files may reach a header by different paths, which __FILE__ and lambdas' names show.
_FOLDER = re.compile(r'[^\s"(]+/')


def shared_kernels(ported: PortedUnit, *, shares_variables: bool) -> tuple[SharedKernel, ...]:
    """Unless the file `shares_variables`, even those that are not static are its own."""
    unit = ported.unit
    own = (v for v in unit.variables if not v.is_const and not (v.is_external and shares_variables))
    private = [variable.host_name for variable in own]
    found = {}
    for instance, outcome in ported.outcomes.items():
        for name, code, variables in _versions(instance, unit, isinstance(outcome, Fallback)):
            used = next((v for v in private if v in variables), None)
            found[name] = SharedKernel(
                name, unit.path, instance.definition.span, key_of(code), used
            )
    return tuple(found.values())


def _versions(
    instance: KernelInstance, unit: Unit, on_fibers: bool
) -> Iterator[tuple[str, object, Collection[str]]]:
    """The name, the code and the variables of each part that the linker may merge."""
    # A ported kernel has its own copy of its callees, but fibers call whichever the linker kept.
    reached = instance.find_code() if on_fibers else []
    texts = [_FOLDER.sub("", definition.text) for definition in reached]
    for definition, text in zip(reached, texts, strict=True):
        if definition.shared_name is not None:
            yield definition.shared_name, text, definition.variables
    if not instance.is_external or instance.takes_lambda:
        return
    name = f"{instance.host_name}({', '.join(instance.host_parameter_types)})"
    if instance.kernel is None:
        yield name, sorted(texts), {v for definition in reached for v in definition.variables}
    else:
        numbers: dict[object, int] = {}
        code = _shape(instance.kernel, numbers)
        yield name, code, [v for symbol, v in unit.host_names.items() if symbol in numbers]


def _shape(node: object, numbers: dict[object, int]) -> object:
    """Plain data that is equal for equal code. `numbers` gathers what has an identity."""
    if isinstance(node, tuple | list):
        return [_shape(item, numbers) for item in node if not isinstance(item, Comment)]
    if isinstance(node, Pointer):  # One file may know the class behind it, and the other not.
        return "pointer"
    if isinstance(node, Const):  # However it was spelled.
        return node.value, _shape(node.type, numbers)
    if isinstance(node, String):
        return os.path.normpath(node.value)
    if not is_dataclass(node):
        return node
    if isinstance(node, Symbol | Label | Function):
        if node in numbers:
            return numbers[node]
        numbers[node] = len(numbers)
    parts = (getattr(node, f.name) for f in fields(node) if f.name not in _WITHOUT_EFFECT)
    return [type(node).__name__, *(_shape(part, numbers) for part in parts)]
