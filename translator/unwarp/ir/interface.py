"""A program's kernels and device variables, as code outside the program sees them."""

from collections.abc import Iterable
from dataclasses import dataclass

from unwarp.ir.types import Array, Number, Pointer, Record, Type
from unwarp.source.files import Span


@dataclass(frozen=True, slots=True)
class KernelParameter:
    name: str
    type: Type
    spelling: str  # Of the type, with its qualifiers.
    points_to_const: bool = False


@dataclass(frozen=True, slots=True)
class Signature:
    """One kernel, or one instance of a kernel template."""

    key: str  # Its name in the runtime's catalog.
    name: str  # As the user would write it, template arguments included.
    span: Span
    parameters: tuple[KernelParameter, ...]
    on_fibers: bool = False
    is_published: bool = True  # Code outside a kernel cannot name every instance.
    # What makes a launch unsafe to repeat, completing "it uses ...". Known only beside a reference.
    side_effect: str | None = None


@dataclass(frozen=True, slots=True)
class DeviceVariable:
    key: str
    name: str
    type: Type


@dataclass(frozen=True, slots=True)
class Interface:
    kernels: tuple[Signature, ...] = ()
    variables: tuple[DeviceVariable, ...] = ()


def kernel_key(name: str, parameters: Iterable[KernelParameter]) -> str:
    """Trees and recordings hold these keys, so their form is fixed."""
    return f"{name}({', '.join(type_text(parameter.type) for parameter in parameters)})"


def type_text(type_: Type) -> str:
    match type_:
        case Pointer(target):
            return f"{type_text(target)}*"
        case Array(element, count):
            inner, bracket, rest = type_text(element).partition("[")
            return f"{inner}[{'' if count is None else count}]{bracket}{rest}"
        case Number() | Record():
            return type_.name
    return "void"
