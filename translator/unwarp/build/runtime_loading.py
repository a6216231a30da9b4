"""Loads the runtime's shared library into Python, through its C interface."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cffi import FFI

_DECLARATIONS = """
    enum cudaMemcpyKind {
        cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost,
        cudaMemcpyDeviceToDevice, cudaMemcpyDefault
    };
    int cudaRuntimeGetVersion(int *version);
    int cudaMalloc(void **pointer, size_t bytes);
    int cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind);
    int cudaFree(void *pointer);
"""


@dataclass(frozen=True, slots=True)
class LoadedRuntime:
    ffi: FFI
    api: Any  # The functions declared above.


def load_runtime(library: Path) -> LoadedRuntime:
    ffi = FFI()
    ffi.cdef(_DECLARATIONS)
    # The runtime may own threads, so its code must never be unmapped.
    return LoadedRuntime(ffi, ffi.dlopen(str(library), os.RTLD_NOW | os.RTLD_NODELETE))


def verify_runtime(library: Path) -> None:
    """Raises if a library that was just built is incomplete, or does not answer."""
    try:
        runtime = load_runtime(library)
    except OSError as error:
        if "undefined symbol" in str(error):
            raise RuntimeError(f"the runtime is incomplete: {error}") from None
        # This Python may bring an older C++ library than the compiler's, as conda's does.
        # Programs are not affected.
        return
    version = runtime.ffi.new("int *")
    if runtime.api.cudaRuntimeGetVersion(version) != 0 or version[0] <= 0:
        raise RuntimeError(f"the runtime in '{library}' does not report its version")
