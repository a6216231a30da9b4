"""Names the memory that a finding is about, as the kernel's author knows it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from unwarp.check.launches import Launch
from unwarp.check.layouts import leaves
from unwarp.ir.types import Pointer, Void, size_of

_NEAR_BYTES = 1 << 24  # How far an index is taken to lead from a pointer to no known buffer.
_SPACES = {
    "local": "the local '{name}'",
    "shared": "the shared variable '{name}'",
    "dynamic-shared": "the launch's dynamic shared memory",
    "variable": "the device variable '{name}'",
    "heap": "a block that a kernel allocated",
    "global": "an allocation",
}


@dataclass(frozen=True, slots=True)
class Place:
    element: str  # Such as "out[100]".
    buffer: str  # Such as "the allocation of 'out' (400 bytes)".


@dataclass(frozen=True, slots=True)
class _Argument:
    """A pointer among a launch's arguments."""

    name: str
    address: int
    element_bytes: int

    def element_at(self, address: int) -> str:
        index, rest = divmod(address - self.address, self.element_bytes)
        return f"byte {rest} of " * bool(rest) + f"{self.name}[{index}]"


def place_of(report: dict[str, Any], launch: Launch) -> Place:
    address, buffer = report["address"], report.get("buffer")
    if buffer is None:
        if report["code"] == "out-of-bounds":
            return Place(f"address {address:#x}", "the array that it indexes")
        near = [a for a in _arguments(launch) if abs(address - a.address) < _NEAR_BYTES]
        argument = _nearest(near, address)
        return Place(argument.element_at(address) if argument else f"address {address:#x}", "")

    start, size = buffer["start"], buffer["bytes"]
    region = launch.regions.at(start)
    if region is not None and region.variable is not None:
        buffer = {"space": "variable", "name": region.variable.name}
    what = _SPACES[buffer["space"]].format_map(buffer)
    inside = [a for a in _arguments(launch) if start <= a.address <= start + size]
    if argument := _nearest(inside, address):
        if buffer["space"] == "global":
            what = f"the allocation of '{argument.name}'"
        return Place(
            f"{argument.element_at(address)} (offset {address - start})", f"{what} ({size} bytes)"
        )
    return Place(
        _element(buffer["name"], address - start, report["bytes"]), f"{what} ({size} bytes)"
    )


def _element(name: str | None, offset: int, size: int) -> str:
    """The type is not known here, so an index counts in accesses of this size."""
    if size == 0 or size > 16 or offset % size:
        return f"offset {offset}" + f" of '{name}'" * bool(name)
    return f"{size}-byte element {offset // size}" + f" of '{name}'" * bool(name)


def _nearest(arguments: list[_Argument], address: int) -> _Argument | None:
    """One that points at or below the address, if there is any."""
    return min(
        arguments, key=lambda a: (a.address > address, abs(address - a.address)), default=None
    )


def _arguments(launch: Launch) -> Iterator[_Argument]:
    for parameter, data in zip(launch.kernel.parameters, launch.arguments, strict=True):
        for leaf in leaves(parameter.type):
            if not isinstance(leaf.type, Pointer):
                continue
            target, values = leaf.type.target, leaf.values(data, len(data))
            size = 1 if isinstance(target, Void) else max(size_of(target), 1)
            for indices in np.ndindex(values.shape):
                name = parameter.name + leaf.path.format(*indices[1:])
                yield _Argument(name, int(values[indices]), size)
