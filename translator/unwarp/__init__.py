"""Ports CUDA programs to portable C++, and launches their kernels on NumPy arrays.

The names in `__all__` and the module `unwarp.testing` are public. The rest is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "BuildError",
    "BuildWarning",
    "Kernel",
    "KernelError",
    "Module",
    "__version__",
    "assert_equivalent",
    "load",
]
__version__ = "0.1.0"

if TYPE_CHECKING:
    from unwarp.api.equivalence import assert_equivalent
    from unwarp.api.errors import BuildError, BuildWarning, KernelError
    from unwarp.api.kernel import Kernel
    from unwarp.api.loading import load
    from unwarp.api.module import Module
else:
    # The command imports this package too, and would start slowly with NumPy and cffi.
    _HOMES = {
        **dict.fromkeys(("BuildError", "BuildWarning", "KernelError"), "errors"),
        "Kernel": "kernel",
        "Module": "module",
        "assert_equivalent": "equivalence",
        "load": "loading",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'unwarp' has no attribute '{name}'")
        return getattr(import_module(f"unwarp.api.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted(__all__)
