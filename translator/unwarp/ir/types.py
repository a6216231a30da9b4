"""The IR's types: those of C, without qualifiers."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeAlias

POINTER_BYTES = 8


@dataclass(frozen=True, slots=True)
class Void:
    pass


@dataclass(frozen=True, slots=True)
class Number:
    """An arithmetic type. `name` is its spelling in C++."""

    name: str
    size: int
    is_signed: bool = True
    is_float: bool = False

    def wrap(self, value: int) -> int:
        """The value that this integer type holds after `value` is converted to it."""
        if self == BOOL:
            return int(value != 0)
        modulus = 1 << 8 * self.size
        value %= modulus
        return value - modulus if self.is_signed and value >= modulus // 2 else value


class Space(Enum):
    """A memory of a device with scratchpads."""

    LOCAL = auto()  # A core's own.
    SHARED = auto()  # A cluster's.
    GLOBAL = auto()
    ANY = auto()  # Only the pointer's value tells.


@dataclass(frozen=True, slots=True)
class Pointer:
    target: Type
    space: Space | None = None  # Device stage only. Without one, it is as pointers are stored.


@dataclass(frozen=True, slots=True)
class Array:
    element: Type
    count: int | None


@dataclass(frozen=True, slots=True)
class Bits:
    """Where a bit-field lies in an array of bytes that it shares with its neighbours."""

    storage: Field
    start: int
    width: int


@dataclass(frozen=True, slots=True, eq=False)
class Field:
    name: str
    type: Type
    offset: int = 0
    is_base: bool = False
    bits: Bits | None = None  # Only the front end sees bit-fields.

    @property
    def takes_space(self) -> bool:
        return not (self.is_base and is_empty(self.type))


@dataclass(slots=True, eq=False)
class Record:
    """A struct or union, laid out as on the host. `fields` is filled in once, after creation,
    because a record may point to itself."""

    name: str
    size: int
    alignment: int
    is_union: bool = False
    is_builtin: bool = False  # The runtime's headers define it, as they do float4.
    fields: list[Field] = field(default_factory=list, repr=False)

    @property
    def stored_fields(self) -> list[Field]:
        """What lies in memory: no empty bases, and bytes in place of bit-fields."""
        stored = (member.bits.storage if member.bits else member for member in self.fields)
        return [member for member in dict.fromkeys(stored) if member.takes_space]


@dataclass(frozen=True, slots=True)
class Library:
    """A type of the target's support library, such as Lanes<float>. Device stage only."""

    name: str
    argument: Type | None = None


@dataclass(frozen=True, slots=True)
class Reference:
    """Another name for an object. Device stage only."""

    target: Type


Type: TypeAlias = Void | Number | Pointer | Array | Record | Library | Reference

VOID = Void()
BOOL = Number("bool", 1, is_signed=False)
BYTE = Number("unsigned char", 1, is_signed=False)
CHAR = Number("char", 1)
USHORT = Number("unsigned short", 2, is_signed=False)
INT = Number("int", 4)
UINT = Number("unsigned", 4, is_signed=False)
LONG = Number("long", 8)
LONG_LONG = Number("long long", 8)
ULONG = Number("unsigned long", 8, is_signed=False)
FLOAT = Number("float", 4, is_float=True)
DOUBLE = Number("double", 8, is_float=True)
UNSIGNED_OF_SIZE = {number.size: number for number in (BYTE, USHORT, UINT, ULONG)}


def is_scalar(type_: Type) -> bool:
    return isinstance(type_, Number | Pointer)


def is_integer(type_: Type) -> bool:
    return isinstance(type_, Number) and not type_.is_float


def is_float(type_: Type) -> bool:
    return isinstance(type_, Number) and type_.is_float


def is_empty(type_: Type) -> bool:
    """Whether the type is a record that holds no data, as most functors are."""
    return isinstance(type_, Record) and not any(member.takes_space for member in type_.fields)


def innermost(type_: Type) -> Type:
    """The type without its array dimensions."""
    while isinstance(type_, Array):
        type_ = type_.element
    return type_


def with_innermost(type_: Type, element: Type) -> Type:
    """The array dimensions of `type_` around another element type."""
    if isinstance(type_, Array):
        return Array(with_innermost(type_.element, element), type_.count)
    return element


def size_of(type_: Type) -> int:
    match type_:
        case Number() | Record():
            return type_.size
        case Pointer():
            return POINTER_BYTES
        case Array():
            return (type_.count or 0) * size_of(type_.element)
    raise ValueError(f"{type_} has no size")


def alignment_of(type_: Type) -> int:
    element = innermost(type_)
    return element.alignment if isinstance(element, Record) else size_of(element)


def promoted(number: Number) -> Number:
    return INT if number.size < INT.size else number
