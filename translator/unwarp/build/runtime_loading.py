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
    int cudaHostRegister(void *pointer, size_t bytes, unsigned flags);
    int cudaHostUnregister(void *pointer);
    const char *cudaGetErrorString(int error);

    typedef struct { unsigned x, y, z; } unwarp_dim3;
    typedef struct { const char *name; const void *key; void *caller; } unwarp_named_kernel;
    typedef struct {
        const char *name; void *address; size_t bytes; int is_const;
    } unwarp_named_variable;
    const unwarp_named_kernel *unwarp_kernel_at(size_t number);
    const unwarp_named_variable *unwarp_variable_at(size_t number);
    int unwarp_launch_named(const unwarp_named_kernel *kernel, unwarp_dim3 grid, unwarp_dim3 block,
                            size_t shared_bytes, void *const *arguments);
    void unwarp_redirect_variable(void *from, void *to);
    const char *unwarp_fault_text(void);

    extern void *stdout;
    int fflush(void *stream);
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
