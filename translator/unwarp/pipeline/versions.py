"""Sums up what a file's kernels do, so that two files' versions of one can be compared."""

import os
import re
from dataclasses import fields, is_dataclass

from unwarp.build.fingerprints import key_of
from unwarp.ir.nodes import Comment, Function, Label, Storage, String, Symbol
from unwarp.ir.types import Pointer
from unwarp.ir.unit import KernelInstance, Unit
from unwarp.port import SharedKernel

_WITHOUT_EFFECT = ("span", "comments", "is_hexadecimal")
_STRING = re.compile(r'"[^"\n]*"')


def shared_kernels(unit: Unit, *, shares_variables: bool) -> tuple[SharedKernel, ...]:
    """Unless the file `shares_variables`, even those that are not static are its own."""
    own = (v for v in unit.variables if not v.is_const and not (v.is_external and shares_variables))
    private = [variable.host_name for variable in own]
    shared = (i for i in unit.instances if i.is_external and not i.takes_lambda)
    return tuple(_version(instance, unit, private) for instance in shared)


def _version(instance: KernelInstance, unit: Unit, private: list[str]) -> SharedKernel:
    numbers: dict[object, int] = {}
    if instance.kernel is None:
        # Two files may reach a header by different paths, which __FILE__ shows.
        texts = (_STRING.sub(lambda s: os.path.normpath(s[0]), t) for t in instance.find_text())
        code: object = sorted(texts)
        words = set(re.findall(r"\w+", str(code)))
        used = [name for name in private if name.rpartition("::")[2] in words]
    else:
        code = _shape(instance.kernel, numbers)
        symbols = (s for s in numbers if isinstance(s, Symbol) and s.storage is Storage.GLOBAL)
        names = {unit.host_names.get(symbol) for symbol in symbols}
        used = [name for name in private if name in names]
    return SharedKernel(
        f"{instance.host_name}({', '.join(instance.host_parameter_types)})",
        unit.path,
        instance.definition.span,
        key_of(code),
        used[0] if used else None,
    )


def _shape(node: object, numbers: dict[object, int]) -> object:
    """Plain data that is equal for equal code. `numbers` gathers what has an identity."""
    if isinstance(node, tuple | list):
        return [_shape(item, numbers) for item in node if not isinstance(item, Comment)]
    if isinstance(node, Pointer):  # One file may know the class behind it, and the other not.
        return "pointer"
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
