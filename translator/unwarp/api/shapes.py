"""Reads what stands between a launch's brackets."""

import operator
from typing import SupportsIndex, TypeAlias

Size: TypeAlias = SupportsIndex | tuple[SupportsIndex, ...] | list[int]
Dim3: TypeAlias = tuple[int, int, int]
Shape: TypeAlias = tuple[Dim3, Dim3, int]  # The grid, the block and the dynamic shared bytes.
Subscript: TypeAlias = (
    tuple[Size, Size]
    | tuple[Size, Size, SupportsIndex | None]
    | tuple[Size, Size, int | None, SupportsIndex]
)

# The runtime would refuse more too, but could not say why.
_GRID_LIMITS = (2**31 - 1, 65535, 65535)
_BLOCK_LIMITS = (1024, 1024, 64)
_MOST_THREADS = 1024
MOST_SHARED_BYTES = 163 << 10

_FORMS = "[grid, block], [grid, block, shared_bytes] or [grid, block, stream, shared_bytes]"


def read_subscript(kernel: str, subscript: Subscript) -> Shape:
    if not isinstance(subscript, tuple) or not 2 <= len(subscript) <= 4:
        raise TypeError(f"a launch of '{kernel}' takes {_FORMS}, but got [{subscript!r}]")
    if len(subscript) == 2:
        return checked_shape(kernel, subscript[0], subscript[1], 0)
    if len(subscript) == 4 and subscript[2] is not None and subscript[2] != 0:
        raise ValueError(
            f"the stream for '{kernel}' must be 0 or None, but is {subscript[2]!r}; "
            "of four items, the third is the stream and the fourth the shared bytes"
        )
    shared_bytes = 0 if subscript[-1] is None else subscript[-1]
    return checked_shape(kernel, subscript[0], subscript[1], shared_bytes)


def checked_shape(kernel: str, grid: object, block: object, shared_bytes: object) -> Shape:
    blocks = _dim3(kernel, "grid", grid, _GRID_LIMITS)
    threads = _dim3(kernel, "block", block, _BLOCK_LIMITS)
    if threads[0] * threads[1] * threads[2] > _MOST_THREADS:
        raise ValueError(f"the block {block} for '{kernel}' has over {_MOST_THREADS} threads")
    count = shared_bytes if type(shared_bytes) is int else _whole(shared_bytes)
    if count is None:
        raise TypeError(f"the shared bytes for '{kernel}' must be an int, not {shared_bytes!r}")
    if not 0 <= count <= MOST_SHARED_BYTES:
        raise ValueError(
            f"the shared bytes for '{kernel}' must be from 0 to {MOST_SHARED_BYTES}, not {count}"
        )
    return blocks, threads, count


def _dim3(kernel: str, role: str, size: object, limits: Dim3) -> Dim3:
    if type(size) is int and 1 <= size <= limits[0]:
        return size, 1, 1
    given = size if isinstance(size, (tuple, list)) else (size,)
    x, y, z = (*given, 1, 1)[:3] if 1 <= len(given) <= 3 else (None, None, None)
    if not type(x) is type(y) is type(z) is int:
        x, y, z = _whole(x), _whole(y), _whole(z)
    if x is None or y is None or z is None:
        hint = "; template arguments go in .instance(...)" if isinstance(size, str | type) else ""
        raise TypeError(
            f"the {role} for '{kernel}' must be an int or up to three ints, not {size!r}{hint}"
        )
    if not (1 <= x <= limits[0] and 1 <= y <= limits[1] and 1 <= z <= limits[2]):
        raise ValueError(
            f"the {role} for '{kernel}' must be from (1, 1, 1) to {limits}, not {(x, y, z)}"
        )
    return x, y, z


def _whole(value: object) -> int | None:
    try:
        return None if isinstance(value, bool) else operator.index(value)  # type: ignore[arg-type]
    except TypeError:
        return None
