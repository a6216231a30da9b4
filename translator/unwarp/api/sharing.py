"""Lends a launch's arrays to an accelerator, whose runtime then copies them there and back."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from unwarp.api.arguments import Arrays, address_of
from unwarp.build.runtime_loading import LoadedRuntime

_READ_ONLY = 8  # cudaHostRegisterReadOnly


@dataclass(slots=True)
class _Stretch:
    start: int
    end: int
    is_writable: bool


@contextmanager
def shared_with_device(arrays: Arrays, runtime: LoadedRuntime) -> Iterator[None]:
    """Arrays that overlap go as one, so that they overlap on the device too."""
    stretches: list[_Stretch] = []
    for array in sorted((array for array in arrays if array.size), key=address_of):
        start = address_of(array)
        if stretches and start < stretches[-1].end:
            stretches[-1].end = max(stretches[-1].end, start + array.nbytes)
            stretches[-1].is_writable |= array.flags.writeable
        else:
            stretches.append(_Stretch(start, start + array.nbytes, array.flags.writeable))
    registered = []
    try:
        for stretch in stretches:
            pointer = runtime.ffi.cast("void *", stretch.start)
            flags = 0 if stretch.is_writable else _READ_ONLY
            if status := runtime.api.cudaHostRegister(pointer, stretch.end - stretch.start, flags):
                raise RuntimeError(f"the runtime refused an array, with error {status}")
            registered.append(pointer)
        yield
    finally:
        for pointer in registered:
            runtime.api.cudaHostUnregister(pointer)
