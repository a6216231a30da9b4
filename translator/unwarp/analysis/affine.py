"""Values and addresses that step evenly along a row of threads.

A form is exact in the arithmetic of its type, which wraps. Across a conversion to a wider type it
is off by a multiple of 2**32 wherever the narrow value wraps, so two addresses that threads of one
row really use lie as it says, unless they are 2**32 elements apart.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from unwarp.analysis.usage import find_usage
from unwarp.ir import walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import (
    AddressOf,
    Binary,
    Body,
    Builtin,
    Call,
    Cast,
    Const,
    Declare,
    Expr,
    Index,
    Member,
    Role,
    Storage,
    String,
    Symbol,
    Var,
)
from unwarp.ir.types import INT, LONG, Array, Number, Pointer, Type, is_integer, size_of

THREAD = Builtin("threadIdx", "x")
_SMALL = 1 << 12  # Constants up to this cannot make a thread's index wrap by themselves.


@dataclass(frozen=True, slots=True)
class Linear:
    """step * threadIdx.x + constant + the terms, each a factor times what the whole row shares."""

    step: int = 0
    constant: int = 0
    terms: frozenset[tuple[Expr, int]] = frozenset()
    is_exact: bool = True  # No value that may wrap along the row was widened.

    def plus(self, other: "Linear", times: int = 1) -> "Linear":
        terms = Counter(dict(self.terms))
        terms.update({atom: times * factor for atom, factor in other.terms})
        return Linear(
            self.step + times * other.step,
            self.constant + times * other.constant,
            frozenset((atom, factor) for atom, factor in terms.items() if factor),
            self.is_exact and other.is_exact,
        )

    def wrapped(self, type_: Type) -> "Linear":
        wrap = (INT if size_of(type_) == INT.size else LONG).wrap
        return replace(self, step=wrap(self.step), constant=wrap(self.constant))

    @property
    def is_constant(self) -> bool:
        return not self.step and not self.terms

    def factor_of(self, atom: Expr) -> int:
        return dict(self.terms).get(atom, 0)


def fixed_definitions(body: Body) -> dict[Symbol, Expr]:
    """The value of each variable that the body declares and never changes."""
    usage = find_usage(body)
    return {
        stmt.symbol: stmt.value
        for stmt in walk.statements(body)
        if isinstance(stmt, Declare) and stmt.value is not None and usage.is_fixed(stmt.symbol)
    }


class Affine:
    """A value has a form only if it can be worked out ahead of time, so it reads no memory.

    `is_shared` tells which of the locals without a definition have one value for the row. Without
    a `thread`, the row is one thread."""

    def __init__(
        self,
        definitions: Mapping[Symbol, Expr],
        is_shared: Callable[[Symbol], bool],
        thread: Builtin | None = THREAD,
    ) -> None:
        self._thread = thread
        self.definitions = definitions
        self._is_shared = is_shared
        self._of_variables: dict[Symbol, Linear | None] = {}

    def of(self, expr: Expr) -> Linear | None:
        match expr:
            case Const(int(value)) if _is_word(expr.type):
                return Linear(constant=value).wrapped(expr.type)
            case Builtin() if expr == self._thread:
                return Linear(step=1)
            case Var(symbol) if symbol.storage is Storage.LOCAL:
                return self._of_variable(symbol)
            case Var() | Index() | Member():
                root = walk.root_symbol(expr)
                if root is None or root.storage is not Storage.ARGUMENT:
                    return None
                return self._atom(expr, walk.address_operands(expr))
            case AddressOf(place):
                return self.of_address(place)
            case Cast(operand) if _is_word(operand.type) and _is_word(expr.type):
                return self._converted(operand, expr.type)
            case Binary() if _is_word(expr.type):
                return self._of_arithmetic(expr)
            case Call() if expr.role is not Role.PURE:
                return None
            case String():
                return None
        return self._atom(expr, list(walk.operands(expr)))

    def of_address(self, place: Expr) -> Linear | None:
        """In bytes."""
        if isinstance(place, Var):
            is_own = place.symbol.storage is Storage.LOCAL  # Each thread has it somewhere else.
            return None if is_own else _term(AddressOf(place, Pointer(place.type)))
        if isinstance(place, Member):
            record = self.of_address(place.base)
            return record and record.plus(Linear(constant=place.field.offset))
        assert isinstance(place, Index)
        is_part = isinstance(place.base.type, Array)
        start = self.of_address(place.base) if is_part else self.of(place.base)
        position = self._converted(place.index, LONG)
        return start and position and start.plus(position, size_of(place.type))

    def is_uniform(self, expr: Expr) -> bool:
        form = self.of(expr)
        return form is not None and form.step == 0 and form.is_exact

    def is_thread_index(self, expr: Expr) -> bool:
        """Whether it only adds and multiplies CUDA's indices and small numbers. Such a value wraps
        only in a grid that is too large for it."""
        return all(
            isinstance(part, Builtin)
            or (isinstance(part, Var) and part.symbol in self.definitions)
            or (isinstance(part, Const) and 0 <= part.value <= _SMALL)
            or (isinstance(part, Binary) and part.operator in ("+", "*"))
            or (isinstance(part, Cast) and _is_word(part.type))
            for part in self.expanded(expr)
        )

    def expanded(self, expr: Expr) -> Iterator[Expr]:
        """Its parts, and those of the definitions that it names."""
        pending, seen = [expr], set()
        while pending:
            yield (part := pending.pop())
            pending += walk.operands(part)
            if isinstance(part, Var) and part.symbol in self.definitions and part not in seen:
                seen.add(part)
                pending.append(self.definitions[part.symbol])

    def forget(self) -> None:
        """For after a change to the definitions, or to which variables are shared."""
        self._of_variables.clear()

    def _of_variable(self, symbol: Symbol) -> Linear | None:
        if symbol not in self._of_variables:
            form = self.of(self.definitions[symbol]) if symbol in self.definitions else None
            if form is None and self._is_shared(symbol):
                return _term(Var(symbol))
            self._of_variables[symbol] = form
        return self._of_variables[symbol]

    def _atom(self, expr: Expr, operands: list[Expr]) -> Linear | None:
        return _term(expr) if all(map(self.is_uniform, operands)) else None

    def _converted(self, operand: Expr, type_: Type) -> Linear | None:
        form = self.of(operand)
        if form is None or not _is_word(operand.type):
            return None
        if size_of(type_) <= size_of(operand.type):
            return form.wrapped(type_)
        if (value := constant_value(operand)) is not None:
            return Linear(constant=value)
        if self.is_thread_index(operand):
            return form
        if form.step:
            return replace(form, is_exact=False)
        is_signed = isinstance(operand.type, Number) and operand.type.is_signed
        return form if is_signed else self._atom(Cast(operand, LONG), [operand])

    def _of_arithmetic(self, expr: Binary) -> Linear | None:
        left, right = self.of(expr.left), self.of(expr.right)
        if left is None or right is None:
            return None
        form = None
        if expr.operator in ("+", "-"):
            form = left.plus(right, 1 if expr.operator == "+" else -1)
        elif expr.operator == "*":
            for scaled, factor in ((left, expr.right), (right, expr.left)):
                if (times := self._constant(factor)) is not None:
                    form = Linear().plus(scaled, times)
        elif expr.operator == "<<" and 0 <= (bits := self._constant(expr.right) or -1) < 31:
            form = Linear().plus(left, 1 << bits)
        if form is not None:
            return form.wrapped(expr.type)
        is_uniform = all(side.step == 0 and side.is_exact for side in (left, right))
        return _term(expr) if is_uniform else None

    def _constant(self, expr: Expr) -> int | None:
        while isinstance(expr, Var) and expr.symbol in self.definitions:
            expr = self.definitions[expr.symbol]
        return constant_value(expr)


def _term(atom: Expr) -> Linear:
    return Linear(terms=frozenset({(atom, 1)}))


def _is_word(type_: Type) -> bool:
    return isinstance(type_, Pointer) or (is_integer(type_) and size_of(type_) >= INT.size)
