"""Prints constants so that C++ reads back the same value, of the same type."""

import math
import struct

from unwarp.ir.types import BOOL, FLOAT, Number

_SUFFIXES = {
    "int": "",
    "unsigned": "u",
    "long": "L",
    "unsigned long": "uL",
    "long long": "LL",
    "unsigned long long": "uLL",
}
_ESCAPES = {ord("\n"): "\\n", ord("\t"): "\\t", ord('"'): '\\"', ord("\\"): "\\\\"}


def number_literal(value: int | float, type_: Number, *, is_hexadecimal: bool = False) -> str:
    if type_.is_float:
        return _float_literal(float(value), type_)
    integer = type_.wrap(int(value))
    if type_ == BOOL:
        return "true" if integer else "false"
    if type_.name not in _SUFFIXES:
        return f"({type_.name}){integer}"
    suffix = _SUFFIXES[type_.name]
    if integer < 0 and type_.wrap(-integer) == integer:  # Its magnitude has no literal.
        return f"({integer + 1}{suffix} - 1)"
    return f"{integer:#x}{suffix}" if is_hexadecimal and integer >= 0 else f"{integer}{suffix}"


def _float_literal(value: float, type_: Number) -> str:
    if not math.isfinite(value):
        name = "NAN" if math.isnan(value) else "INFINITY"
        sign = "-" if math.copysign(1, value) < 0 else ""
        return sign + (name if type_ == FLOAT else f"(double){name}")
    if type_ != FLOAT:
        return repr(value)
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, 10))
    return f"{next((c for c in candidates if _rounds_to(c, value)), value)!r}f"


def _rounds_to(candidate: float, value: float) -> bool:
    try:
        return struct.pack("f", candidate) == struct.pack("f", value)
    except OverflowError:
        return False


def string_literal(data: bytes) -> str:
    def spell(byte: int) -> str:
        return _ESCAPES.get(byte) or (chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}")

    return '"' + "".join(map(spell, data)).replace("??", "?\\?") + '"'
