"""Ports CUDA programs to portable C++. Everything but `__version__` is internal."""

__all__ = ["__version__"]
__version__ = "0.1.0"
