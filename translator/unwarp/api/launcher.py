"""Launches one kernel whose parameters are known."""

import os
import struct
import sys
from collections.abc import Sequence
from contextlib import suppress

from unwarp.api.arguments import Arrays, RefusalError, converter_for
from unwarp.api.errors import KernelError
from unwarp.api.library import DEVICE_LOCK, Library
from unwarp.api.shapes import MOST_SHARED_BYTES, Shape
from unwarp.api.sharing import shared_with_device
from unwarp.ir.interface import Signature
from unwarp.ir.types import alignment_of, size_of
from unwarp.port import Options

_INVALID_VALUE, _ASSERT, _LAUNCH_FAILURE = 1, 710, 719  # Values of cudaError_t.
_LEAST_ALIGNMENT = 16  # Enough for the types that the translator knows only as bytes.


class Launcher:
    def __init__(self, signature: Signature, library: Library, options: Options) -> None:
        self.signature = signature
        self.options = options  # Of the translation that has the kernel.
        self.variable_keys = tuple(library.variables)
        self._converters = [converter_for(parameter) for parameter in signature.parameters]
        self._may_print = library.may_print
        self._runtime, self._shares_memory = library.runtime, options.target == "cpu"
        self._ffi, self._api = ffi, api = library.runtime.ffi, library.runtime.api
        self._record, self._stdout = library.kernels[signature.key], api.stdout

        # Every launch writes its arguments to the same slots, so nothing is allocated for it.
        types = [parameter.type for parameter in signature.parameters]
        alignment = max([_LEAST_ALIGNMENT, *map(alignment_of, types)])
        sizes = [size_of(type_) + -size_of(type_) % alignment for type_ in types]
        self._storage = ffi.new("char[]", sum(sizes) + alignment)
        start = self._storage + -int(ffi.cast("uintptr_t", self._storage)) % alignment
        self._slots = ffi.buffer(start, sum(sizes))
        self._fill = struct.Struct("".join(f"{size}s" for size in sizes)).pack_into
        self._pointers = ffi.new("void *[]", [start + sum(sizes[:n]) for n in range(len(sizes))])

    def convert(self, arguments: Sequence[object], arrays: Arrays) -> list[bytes]:
        """Each argument's bytes. Adds the arrays that they point to to `arrays`."""
        if len(arguments) != len(self._converters):
            raise self._wrong_count(len(arguments))
        converted = []
        try:
            for position, convert in enumerate(self._converters):
                converted.append(convert(arguments[position], arrays))
        except RefusalError as refusal:
            parameter = self.signature.parameters[len(converted)]
            subject = f"parameter '{parameter.name}' ({parameter.spelling})"
            field = f", in {parameter.name}{refusal.path}," if refusal.path else ""
            raise refusal.kind(f"{subject} of '{self.signature.name}'{field} {refusal}") from None
        return converted

    def launch(self, shape: Shape, arguments: Sequence[object]) -> None:
        arrays: Arrays = []  # Also keeps them alive while other threads run.
        converted = self.convert(arguments, arrays)
        if self._may_print:
            with suppress(AttributeError, OSError, ValueError):  # It may be missing or closed.
                sys.stdout.flush()
        with DEVICE_LOCK:
            self._fill(self._slots, 0, *converted)
            if self._shares_memory:
                status = self._api.unwarp_launch_named(self._record, *shape, self._pointers)
            else:
                with shared_with_device(arrays, self._runtime):
                    status = self._api.unwarp_launch_named(self._record, *shape, self._pointers)
            if self._may_print:
                self._api.fflush(self._stdout)
            if status:
                raise self._failure(status, shape)

    def _wrong_count(self, count: int) -> TypeError:
        names = [parameter.name for parameter in self.signature.parameters]
        return wrong_count(self.signature.name, names, count)

    def _failure(self, status: int, shape: Shape) -> Exception:
        name, (_, block, shared_bytes) = self.signature.name, shape
        if status == _INVALID_VALUE:
            causes = f"a block of {block} exceeds its __launch_bounds__"
            if shared_bytes:
                causes += (
                    f", or {shared_bytes} dynamic shared bytes and its static ones "
                    f"exceed {MOST_SHARED_BYTES}"
                )
            return ValueError(f"'{name}' cannot be launched: {causes}")
        is_fault = status in (_ASSERT, _LAUNCH_FAILURE)
        text = self._api.unwarp_fault_text() if is_fault else self._api.cudaGetErrorString(status)
        return KernelError(f"'{name}' failed: {os.fsdecode(self._ffi.string(text))}")


def wrong_count(kernel: str, names: Sequence[str], count: int) -> TypeError:
    takes = f"{len(names)} argument{'s' * (len(names) != 1)} ({', '.join(names)})"
    missing = f"; '{names[count]}' is missing" if count < len(names) else ""
    return TypeError(f"'{kernel}' takes {takes}, but got {count}{missing}")
