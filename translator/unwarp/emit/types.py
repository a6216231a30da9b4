"""Prints types and declarators."""

from dataclasses import replace

from unwarp.emit.names import Names
from unwarp.ir.types import (
    LONG,
    ULONG,
    Array,
    Library,
    Number,
    Pointer,
    Record,
    Reference,
    Type,
    innermost,
)


def declaration(type_: Type, name: str, names: Names) -> str:
    """With an empty name, just the type."""
    return _around(type_, f" {name}" if name else "", names)


def type_name(type_: Type, names: Names) -> str:
    return _around(type_, "", names)


def as_spelled(number: Number, names: Names) -> Number:
    is_widened = names.dialect.has_narrow_long and number in (LONG, ULONG)
    return replace(number, name=f"{number.name} long") if is_widened else number


def _around(type_: Type, inside: str, names: Names) -> str:
    match type_:
        case Pointer(target) | Reference(target):
            mark = "*" if isinstance(type_, Pointer) else "&"
            inside = f" ({mark}{inside.lstrip()})" if isinstance(target, Array) else mark + inside
            space = isinstance(type_, Pointer) and names.dialect.spaces.get(type_.space)
            if space and isinstance(innermost(target), Pointer):
                return _around(target, f" {space}{inside}", names)
            return f"{space} " * bool(space) + _around(target, inside, names)
        case Array(element, count):
            return _around(element, f"{inside}[{'' if count is None else count}]", names)
        case Record():
            return names.get(type_, type_.name) + inside
        case Library(name, argument) if argument is not None:
            return f"{name}<{type_name(argument, names)}>{inside}"
        case Number():
            return as_spelled(type_, names).name + inside
        case Library(name):
            return name + inside
    return "void" + inside
