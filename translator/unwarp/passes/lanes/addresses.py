"""Splits an address into a part that the gang shares and a part that varies.

That is what lets a[row][x] become one vector move when x is consecutive.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import gcd

from unwarp.analysis.uniformity import of_sum
from unwarp.ir import build
from unwarp.ir.nodes import AddressOf, Binary, Cast, Const, Expr, Index, Member, Symbol, Var
from unwarp.ir.types import INT, LONG, Array, Number, Pointer, Type, size_of
from unwarp.passes.lanes import library


@dataclass(frozen=True, slots=True)
class Term:
    """`index` steps of `stride` bytes. The index is not yet lowered."""

    index: Expr
    stride: int
    is_bounded: bool  # It indexes an array of known size, so it is small.


@dataclass(frozen=True, slots=True)
class Address:
    """`base` and the terms add up to it. `base` is a lowered place, or lanes of pointers."""

    base: Expr
    terms: tuple[Term, ...] = ()
    has_varying_base: bool = False

    @property
    def is_uniform(self) -> bool:
        return not self.terms and not self.has_varying_base


class Addresses:
    def __init__(
        self,
        lower: Callable[[Expr], Expr],
        varies: Callable[[Expr], bool],
        variable: Callable[[Symbol], Address],
    ) -> None:
        self._lower = lower
        self._varies = varies
        self._variable = variable

    def of(self, place: Expr) -> Address:
        match place:
            case Var(symbol):
                return self._variable(symbol)
            case Member(base, member):
                outer = self.of(base)
                if outer.has_varying_base:
                    return _plus(outer, Term(Const(member.offset, INT), 1, True))
                if not member.takes_space:  # The mirror struct has no such field.
                    converted = Cast(build.address_of(outer.base), Pointer(member.type))
                    return replace(outer, base=Index(converted, build.ZERO, member.type))
                return replace(outer, base=Member(outer.base, member))
        assert isinstance(place, Index)
        in_array = isinstance(place.base.type, Array)
        outer = self.of(place.base) if in_array else self._pointed_at(place.base)
        is_bounded = isinstance(place.base.type, Array) and place.base.type.count is not None
        position: Expr = build.ZERO
        if outer.has_varying_base or self._varies(place.index):
            if not build.is_zero(place.index):
                outer = _plus(outer, Term(place.index, size_of(place.type), is_bounded))
        else:
            position = self._lower(place.index)
        if outer.has_varying_base:
            return outer
        base = outer.base if in_array else build.address_of(outer.base)
        return replace(outer, base=Index(base, position, place.type))

    def _pointed_at(self, pointer: Expr) -> Address:
        assert isinstance(pointer.type, Pointer)
        if isinstance(pointer, AddressOf):
            return self.of(pointer.place)
        if isinstance(pointer, Cast) and isinstance(pointer.operand.type, Pointer):
            inner = self._pointed_at(pointer.operand)
            if inner.has_varying_base:
                return inner
            converted = Cast(build.address_of(inner.base), pointer.type)
            return replace(inner, base=Index(converted, build.ZERO, pointer.type.target))
        lowered = self._lower(pointer)
        if library.is_varying(lowered):
            return Address(lowered, has_varying_base=True)
        return Address(Index(lowered, build.ZERO, pointer.type.target))

    def as_operand(self, address: Address, target: Type) -> Expr:
        """What `load` and `store` take, and what converts to lanes of pointers."""
        if address.is_uniform:
            return build.address_of(address.base)
        if address.has_varying_base:
            distance = self._lower(_sum(address.terms, 1, LONG))
            result = _pointers_to(target, address.base, distance)
            if build.is_zero(distance) and address.base.type == result:
                return address.base
            return library.call("offset", address.base, distance, result=result, of=target)
        terms = address.terms
        index, stride = terms[0].index, terms[0].stride
        if len(terms) > 1:
            stride = gcd(*(term.stride for term in terms))
            index = _sum(terms, stride, INT if all(term.is_bounded for term in terms) else LONG)
        start, index = build.address_of(address.base), self._lower(index)
        result = _pointers_to(target, index)
        if stride == size_of(target):
            return Binary("+", start, index, result)
        return library.call("strided", start, index, result=result, of=stride)


def _pointers_to(target: Type, *parts: Expr) -> Type:
    return library.shaped(Pointer(target), of_sum(map(library.shape_of, parts)))


def _plus(address: Address, term: Term) -> Address:
    return replace(address, terms=(*address.terms, term))


def _sum(terms: tuple[Term, ...], unit: int, type_: Number) -> Expr:
    constant = 0
    products = []
    for term in terms:
        index, factor = build.cast(term.index, type_), term.stride // unit
        if isinstance(index, Const):
            constant += int(index.value) * factor
        else:
            products.append(
                index if factor == 1 else build.binary("*", index, Const(factor, type_))
            )
    if constant:
        products.append(Const(constant, type_))
    return build.join("+", products, build.zero(type_))
