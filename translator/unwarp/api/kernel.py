"""A kernel, as Python launches it."""

from collections.abc import Callable
from typing import Any, NoReturn, TypeAlias

import numpy as np

from unwarp.api.deduction import spelled_argument
from unwarp.api.overloads import Overloads
from unwarp.api.shapes import Subscript, read_subscript

TemplateArgument: TypeAlias = str | int | np.integer[Any] | type[np.generic] | np.dtype[Any]


class Kernel:
    """A `__global__` function, with its overloads. Launch it as `kernel[grid, block](...)`."""

    __module__ = "unwarp"
    __slots__ = ("_overloads",)
    __iter__ = None  # Python would otherwise take the subscript for an index.

    def __init__(self, overloads: Overloads) -> None:
        self._overloads = overloads

    def __getitem__(self, subscript: Subscript) -> Callable[..., None]:
        """Takes `[grid, block]`, `[grid, block, shared_bytes]` or `[grid, block, 0, shared_bytes]`.

        Calling the result runs the kernel to its end."""
        overloads = self._overloads
        shape = read_subscript(overloads.name, subscript)

        def launch(*arguments: object) -> None:
            overloads.select(arguments).launch(shape, arguments)

        return launch

    def __call__(self, *_arguments: object) -> NoReturn:
        name = self._overloads.name
        raise TypeError(f"'{name}' is a kernel; launch it with [grid, block] before the arguments")

    def instance(self, *arguments: TemplateArgument) -> "Kernel":
        """Gives a template's first arguments. Each launch deduces the rest."""
        own = self._overloads
        if not own.templates:
            raise TypeError(f"'{own.name}' is not a template")
        explicit = (*own.explicit, *(spelled_argument(own.name, a) for a in arguments))
        return Kernel(own.with_explicit(explicit))

    def __repr__(self) -> str:
        own = self._overloads
        arguments = f"<{', '.join(own.explicit)}>" if own.explicit else ""
        return f"<unwarp.Kernel {own.name}{arguments}>"
