"""Builds a port as a library, and loads it into this process."""

import os
import tempfile
import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from unwarp.api.errors import build_error
from unwarp.build.cache import cache_folder
from unwarp.build.fingerprints import stamp
from unwarp.build.flags import BuildSettings
from unwarp.build.module import MODULE_RECIPE
from unwarp.build.platforms import PLATFORMS
from unwarp.build.programs import Program
from unwarp.build.runtime_loading import LoadedRuntime, load_runtime
from unwarp.port import Options
from unwarp.products import build
from unwarp.source.diagnostics import Diagnostic

_MOST_THREADS = 1024
_PRINTING_SYMBOLS = (b"printf", b"puts\0", b"putchar\0")

# Held for each launch and each load, since the runtime has one catalog and one record of faults.
# It would run launches one at a time anyway.
DEVICE_LOCK = threading.RLock()
# A child that was forked during a launch would find the device taken for ever.
os.register_at_fork(
    before=DEVICE_LOCK.acquire,
    after_in_parent=DEVICE_LOCK.release,
    after_in_child=DEVICE_LOCK.release,
)


@dataclass(frozen=True, slots=True)
class Image:
    """A library that has yet to be loaded."""

    program: Program
    data: bytes


@dataclass(frozen=True, slots=True)
class Library:
    runtime: LoadedRuntime
    kernels: dict[str, Any]  # The catalog's records, by their keys.
    variables: dict[str, Any]
    may_print: bool


def build_image(options: Options, settings: BuildSettings) -> Image:
    while True:
        program = build(options, settings, MODULE_RECIPE, lambda _step: None)
        try:
            data = program.product.read_bytes()
        except FileNotFoundError:
            continue
        # Another process may have rebuilt it since, from edited sources.
        if stamp(program.product) == program.record["stamps"][str(program.product)]:
            return Image(program, data)


def load_image(image: Image, target: str) -> Library:
    """Each load has its own code and variables, and lasts as long as the process."""
    _check_thread_count()
    try:
        with DEVICE_LOCK:
            catalog = _catalog(image.program.record["runtimes"][-1])
            _open_copy(catalog.runtime, image.data, PLATFORMS[target].is_emulated)
            kernels, variables = catalog.kernels.take_new(), catalog.variables.take_new()
    except OSError as error:
        message = f"this Python cannot load the ported kernels: {error}"
        remedy = "if its C++ library is older than the compiler's, set CXX to one that matches it"
        raise build_error(Diagnostic("load-failed", message, remedy)) from None
    may_print = any(symbol in image.data for symbol in _PRINTING_SYMBOLS)
    return Library(catalog.runtime, kernels, variables, may_print)


class _Shelf:
    def __init__(self, runtime: LoadedRuntime, record_at: Callable[[int], Any]) -> None:
        self._ffi, self._record_at = runtime.ffi, record_at
        self._count = 0

    def take_new(self) -> dict[str, Any]:
        found = {}
        while record := self._record_at(self._count):
            found[os.fsdecode(self._ffi.string(record.name))] = record
            self._count += 1
        return found


class _Catalog:
    def __init__(self, runtime: LoadedRuntime) -> None:
        self.runtime = runtime
        self.kernels = _Shelf(runtime, runtime.api.unwarp_kernel_at)
        self.variables = _Shelf(runtime, runtime.api.unwarp_variable_at)


@cache
def _catalog(runtime_path: str) -> _Catalog:
    return _Catalog(load_runtime(Path(runtime_path)))


def _open_copy(runtime: LoadedRuntime, data: bytes, is_emulated: bool) -> None:
    """For a path that it has seen, the loader would give the library that it has."""
    # Code is known to run from the cache's folder, which is not true of every temporary one.
    is_writable = os.access(cache_folder(), os.W_OK)
    with tempfile.TemporaryDirectory(dir=cache_folder() if is_writable else None) as folder:
        copy = Path(folder, f"{uuid.uuid4().hex}.so")
        copy.write_bytes(data)
        if is_emulated:  # A fault's line is read from the file, which this keeps within reach.
            copy = Path(f"/proc/{os.getpid()}/fd/{os.open(copy, os.O_RDONLY)}")
        runtime.ffi.dlopen(str(copy), os.RTLD_NOW | os.RTLD_LOCAL | os.RTLD_NODELETE)


def _check_thread_count() -> None:
    """The runtime would end the process."""
    text = os.environ.get("UNWARP_THREADS")
    if text and not (text.isascii() and text.isdigit() and 1 <= int(text) <= _MOST_THREADS):
        raise ValueError(
            f"UNWARP_THREADS is {text!r}, but must be a whole number from 1 to {_MOST_THREADS}"
        )
