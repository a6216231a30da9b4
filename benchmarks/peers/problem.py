"""What a contestant is asked to do, and how its answer is judged."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]
Argument: TypeAlias = Array | int | np.floating[Any]  # An int is passed as 32 bits.

KERNELS = Path(__file__).with_name("kernels")
_PAGE_BYTES = 4096
_UNWRITTEN = 77  # No kernel's answer, so one that writes nothing fails its check.


@dataclass(frozen=True)
class Launch:
    kernel: str
    grid: Shape
    block: Shape
    arguments: Sequence[Argument]
    shared_bytes: int = 0


@dataclass(frozen=True)
class Output:
    array: Array
    expected: ArrayLike
    tolerance: float = 0.0  # A share of the largest expected value.
    initial: ArrayLike = _UNWRITTEN
    may_differ: float = 0.0  # The share of the values that rounding may tip another way.

    def mistake(self) -> str | None:
        expected = np.broadcast_to(self.expected, self.array.shape)
        if self.tolerance:
            difference = self.array - expected
            right = np.abs(difference, out=difference) <= self.tolerance * np.abs(expected).max()
        else:
            right = self.array == expected
        wrong = right.size - np.count_nonzero(right)
        if wrong <= self.may_differ * right.size:
            return None
        first = int(right.argmin())
        return (
            f"{wrong} of {right.size} values are wrong; "
            f"the first, at {first}, is {self.array.flat[first]} and not {expected.flat[first]}"
        )


@dataclass(frozen=True)
class Problem:
    launches: Sequence[Launch]
    outputs: Sequence[Output]
    traffic: int  # The bytes that must be read or written at least once.
    flops: int = 0  # As in the source, with a maths function counted as one.
    is_double: bool = False
    is_compute_bound: bool = False
    needs_reset: bool = False  # The work depends on the outputs' initial values.

    def reset(self) -> None:
        for output in self.outputs:
            output.array[...] = output.initial

    def mistake(self) -> str | None:
        return next(filter(None, (output.mistake() for output in self.outputs)), None)


def blocks_for(size: Shape, block: Shape) -> Shape:
    return tuple(-(-whole // part) for whole, part in zip(size, block, strict=True))


def covering(kernel: str, size: Shape, block: Shape, *arguments: Argument) -> Launch:
    """A launch with a thread for each element."""
    return Launch(kernel, blocks_for(size, block), block, arguments)


def empty(shape: Shape | int, dtype: DTypeLike = np.float32) -> Array:
    """Aligned to a page, so that OpenCL uses it in place."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.empty(size + _PAGE_BYTES, np.uint8)
    start = -memory.ctypes.data % _PAGE_BYTES
    return memory[start : start + size].view(dtype).reshape(shape)


def aligned(values: Array, dtype: DTypeLike = None) -> Array:
    array = empty(values.shape, dtype or values.dtype)
    array[...] = values
    return array


def uniform(
    random: np.random.Generator, shape: Shape | int, low: float = 0.0, high: float = 1.0
) -> Array:
    array = random.random(dtype=np.float32, out=empty(shape))
    array *= high - low
    array += low
    return array
