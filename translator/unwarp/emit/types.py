"""Prints types and declarators."""

from unwarp.emit.names import Names
from unwarp.ir.types import Array, Library, Number, Pointer, Record, Reference, Type


def declaration(type_: Type, name: str, names: Names) -> str:
    """With an empty name, just the type."""
    return _around(type_, f" {name}" if name else "", names)


def type_name(type_: Type, names: Names) -> str:
    return _around(type_, "", names)


def _around(type_: Type, inside: str, names: Names) -> str:
    match type_:
        case Pointer(target) | Reference(target):
            mark = "*" if isinstance(type_, Pointer) else "&"
            if isinstance(target, Array):
                return _around(target, f" ({mark}{inside.lstrip()})", names)
            return _around(target, mark + inside, names)
        case Array(element, count):
            return _around(element, f"{inside}[{'' if count is None else count}]", names)
        case Record():
            return (type_.name if type_.is_builtin else names[type_]) + inside
        case Library(name, argument) if argument is not None:
            return f"{name}<{type_name(argument, names)}>{inside}"
        case Number(name) | Library(name):
            return name + inside
    return "void" + inside
