"""What the pipeline asks of every target."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from unwarp.ir.nodes import Kernel, Symbol
from unwarp.ir.unit import Fallback
from unwarp.source.diagnostics import Diagnostic


@dataclass(frozen=True, slots=True)
class TunedKernel:
    variables: tuple[Symbol, ...]  # The global ones, which follow the parameters.
    method: str  # How it was ported, in a few words.
    remarks: tuple[Diagnostic, ...]  # Warnings too.


@dataclass(frozen=True, slots=True)
class Naming:
    source_name: str
    namespace: str  # For the kernels' descriptors.
    line_directives: bool


@dataclass(frozen=True, slots=True)
class Module:
    text: str
    exports: tuple[str, ...]  # For each kernel, its descriptor's name within the namespace.
    launchers: str | None = None  # The descriptors, if the device's compiler cannot take C++.


Tuned = TypeVar("Tuned", bound=TunedKernel)


class Lowering(Protocol[Tuned]):
    """Ports the kernels of one file, which share their helper functions."""

    suffix: str  # Of the device file.

    def lower(self, kernel: Kernel) -> Tuned | Fallback:
        """Raises UnsupportedError for a kernel that does not fit the device."""

    def write(self, kernels: Sequence[tuple[str, Tuned]], naming: Naming) -> Module:
        """`kernels` pairs each kernel with its name as the user would write it."""
