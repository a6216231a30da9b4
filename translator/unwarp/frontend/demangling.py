"""Reads a name back from its mangled form, with the C++ library's own demangler."""

from ctypes import CDLL, c_char_p, c_void_p, string_at
from ctypes.util import find_library
from functools import cache


@cache
def _library_path() -> str | None:
    return find_library("stdc++") or find_library("c++abi")  # This runs other programs.


def demangled(symbol: str) -> str | None:
    """How code at global scope names the symbol."""
    path = _library_path()
    if path is None:
        return None
    library = CDLL(path)
    demangle, free = library["__cxa_demangle"], library["free"]
    demangle.restype, demangle.argtypes = c_void_p, [c_char_p, c_void_p, c_void_p, c_void_p]
    free.restype, free.argtypes = None, [c_void_p]
    text = demangle(symbol.encode(), None, None, None)
    if not text:
        return None
    name = string_at(text).decode()
    free(text)
    return name.replace("(anonymous namespace)::", "")
