"""`assert_equivalent`: checks one launch of a port against the kernel's original text."""

import math
from numbers import Real

from unwarp.api.arguments import Arrays, address_of
from unwarp.api.contents import Contents
from unwarp.api.errors import as_build_errors
from unwarp.api.kernel import Kernel
from unwarp.api.launcher import Launcher
from unwarp.api.shapes import Size, checked_shape
from unwarp.check.single import HostBuffer, SingleLaunch, check_single_launch
from unwarp.check.tolerances import Rule, Tolerance, Tolerances
from unwarp.source.diagnostics import Severity
from unwarp.source.rendering import render


def assert_equivalent(
    kernel: Kernel,
    grid: Size,
    block: Size,
    *args: object,
    shared_bytes: int = 0,
    rtol: float | None = None,
    atol: float | None = None,
    sanitize: bool = False,
) -> None:
    """Runs a launch as ported and as written, from the same inputs, and compares all it wrote.

    Raises AssertionError if they differ, if the kernel faults, or if nothing could be compared.
    Otherwise the arrays and device variables hold the results, as after one launch.
    `rtol` and `atol` apply to floating-point values. `sanitize` also looks for races and bad
    accesses.
    """
    __tracebackhide__ = True
    if not isinstance(kernel, Kernel):
        raise TypeError(f"the kernel must be one of a loaded module, without [...], not {kernel!r}")
    tolerance = Tolerance(_tolerance("rtol", rtol), _tolerance("atol", atol) or 0.0)
    overloads = kernel._overloads
    contents = overloads.contents
    shape = checked_shape(overloads.name, grid, block, shared_bytes)
    launcher = overloads.select(args)
    arrays: Arrays = []
    arguments = tuple(launcher.convert(args, arrays))
    variables = _variables(contents, launcher)
    buffers = _buffers(contents, arrays, list(variables.values()))
    call = SingleLaunch(launcher.signature.key, *shape, arguments, buffers, variables)

    contents.require_unchanged(f"checking '{overloads.name}'")
    with as_build_errors():
        outcome = check_single_launch(
            launcher.options,
            contents.settings,
            call,
            Tolerances((Rule(tolerance),)),
            sanitize=sanitize,
        )
    if not outcome.passed:
        errors = (found for found in outcome.diagnostics if found.severity is Severity.ERROR)
        notes = (f"  note: {note}" for result in outcome.kernels for note in result.notes)
        raise AssertionError("\n".join([*map(render, errors), *notes]))


def _tolerance(name: str, value: object) -> float | None:
    if value is None:
        return None
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number or None, not {value!r}")
    if not 0 <= float(value) < math.inf:
        raise ValueError(f"{name} must be finite and not negative, but is {value}")
    return float(value)


def _variables(contents: Contents, launcher: Launcher) -> dict[str, HostBuffer]:
    records = {key: contents.variables[key] for key in launcher.variable_keys}
    return {
        key: _buffer(
            contents,
            int(contents.ffi.cast("uintptr_t", record.address)),
            record.bytes,
            is_writable=not record.is_const,
        )
        for key, record in records.items()
    }


def _buffers(
    contents: Contents, arrays: Arrays, variables: list[HostBuffer]
) -> tuple[HostBuffer, ...]:
    """Arrays that overlap become one buffer, so that the kernel sees the same aliasing."""
    stretches: list[tuple[int, int, bool]] = []
    for array in sorted(arrays, key=address_of):
        start, is_writable = address_of(array), array.flags.writeable
        end = start + array.nbytes
        if start == end or any(0 <= start - v.address < len(v.data) for v in variables):
            continue
        if stretches and start < stretches[-1][1]:
            start, earlier_end, was_writable = stretches.pop()
            end, is_writable = max(end, earlier_end), is_writable or was_writable
        stretches.append((start, end, is_writable))
    return tuple(
        _buffer(contents, start, end - start, is_writable=is_writable)
        for start, end, is_writable in stretches
    )


def _buffer(contents: Contents, address: int, size: int, *, is_writable: bool) -> HostBuffer:
    data = memoryview(contents.ffi.buffer(contents.ffi.cast("char *", address), size))
    return HostBuffer(address, data if is_writable else data.toreadonly())
