"""Works out, once for a strip, what its threads would each work out: who takes part, and where.

int i = base + threadIdx.x; if (i < n) ...   ->   int first_i = base + threadIdx.x;
                                                  Span span = where_less(threads, first_i, n);
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from unwarp.analysis.affine import Affine, fixed_definitions
from unwarp.analysis.pointers import Pointers
from unwarp.analysis.usage import changed_symbols
from unwarp.ir import build, walk
from unwarp.ir.nodes import (
    Assign,
    Binary,
    Cast,
    Declare,
    Expr,
    If,
    Index,
    Phase,
    Stmt,
    Symbol,
    Var,
)
from unwarp.ir.types import INT, LONG, Number, is_integer, size_of
from unwarp.passes.scratchpad import library
from unwarp.passes.scratchpad.library import SPAN

_NARROWING = {"<": "less", "<=": "at_most", ">": "greater", ">=": "at_least", "==": "equal"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}
_NEAR_ZERO = 1 << 20


@dataclass(frozen=True, slots=True, eq=False)
class Guard:
    """The threads of a strip for which some conditions hold. They are neighbours."""

    span: Var
    parent: "Guard | None" = None

    def includes(self, other: "Guard | None") -> bool:
        return other is not None and (other is self or self.includes(other.parent))


def common_guard(guards: Iterable[Guard], everyone: Guard) -> Guard:
    first, *others = [*guards] or [everyone]
    while first.parent is not None and not all(map(first.includes, others)):
        first = first.parent
    return first


class Row:
    """Gathers the statements that precede a phase's loop over a strip's threads."""

    def __init__(self, phase: Phase, pointers: Pointers, addressed: set[Symbol]) -> None:
        self.statements: list[Stmt] = []
        self.everyone = Guard(library.variable("threads", SPAN))
        self.moved: set[Symbol] = set()  # Declared here instead, as all threads have one value.
        self._span, self._pointers = phase.span, pointers
        self._own = changed_symbols(phase.body) | set(phase.carried) | addressed
        self.definitions = {
            s: v for s, v in fixed_definitions(phase.body).items() if s not in addressed
        }
        self.affine = Affine(self.definitions, lambda symbol: symbol not in self._own)
        self._firsts: dict[Symbol, Var] = {}
        self._guards: dict[tuple[Guard, Expr], Guard] = {}

    def hold_back(self, symbol: Symbol) -> None:
        """Takes note of a new variable that each thread has its own value of."""
        self._own.add(symbol)

    def at_first_thread(self, expr: Expr) -> Expr:
        """The value must have a form."""

        def change(part: Expr) -> Expr:
            if isinstance(part, Var) and part.symbol in self.definitions:
                return self._first(part.symbol)
            return walk.map_operands(part, change)

        return change(with_signed_indices(expr, self.affine))

    def narrowed(self, guard: Guard, condition: Expr) -> Guard | None:
        """None if the threads for which it holds might not be neighbours."""
        if (guard, condition) not in self._guards:
            span = self._span_where(guard.span, condition)
            if span is None:
                return None
            self._guards[guard, condition] = Guard(self.declare("span", span), guard)
        return self._guards[guard, condition]

    def load(self, name: str, place: Expr, guard: Guard) -> Var:
        """Reads once what all the guard's threads would."""
        value, span = library.variable(name, place.type), self._span
        self._pointers.declare(value.symbol, place)
        source = build.dereference(self.at_first_thread(build.address_of(place)))
        if guard is self.everyone:
            self.statements.append(Declare(value.symbol, source, span))
        else:
            read = If(library.is_not_empty(guard.span), (Assign(value, source, span),), (), span)
            self.statements += [Declare(value.symbol, None, span), read]
        return value

    def declare(self, name: str, value: Expr) -> Var:
        return self._declare(build.temporary(name, value.type), value)

    def _declare(self, symbol: Symbol, value: Expr) -> Var:
        self._pointers.declare(symbol, value)
        self.statements.append(Declare(symbol, value, self._span))
        return Var(symbol)

    def _first(self, symbol: Symbol) -> Var:
        if symbol not in self._firsts:
            own = symbol
            if self.affine.is_uniform(Var(symbol)):
                self.moved.add(symbol)
            else:
                own = replace(symbol, name=f"first_{symbol.name}", is_temporary=True)
            self._firsts[symbol] = self._declare(
                own, self.at_first_thread(self.definitions[symbol])
            )
        return self._firsts[symbol]

    def _span_where(self, span: Expr, condition: Expr) -> Expr | None:
        affine = self.affine
        if affine.is_uniform(condition):
            return library.pure("only_if", span, self.at_first_thread(condition), result=SPAN)
        if not isinstance(condition, Binary) or condition.operator not in _NARROWING:
            return None
        test, value, bound = condition.operator, condition.left, condition.right
        if affine.is_uniform(value):
            test, value, bound = _MIRRORED[test], bound, value
        form, number = affine.of(value), value.type
        if form is None or form.step != 1 or not affine.is_uniform(bound):
            return None
        if not isinstance(number, Number) or not is_integer(number):
            return None
        # Such a value often wraps on purpose, which leaves threads at both ends.
        if test in (">", ">=") and not number.is_signed and not affine.is_thread_index(value):
            return None
        if form.is_exact:
            start = self.at_first_thread(value)
        elif isinstance(value, Cast) and self._is_modest(value.operand):
            wide = library.pure("widened", self.at_first_thread(value.operand), result=LONG)
            start = Cast(wide, number)
        else:
            return None
        name = f"where_{_NARROWING[test]}"
        return library.pure(name, span, start, self.at_first_thread(bound), result=SPAN)

    def _is_modest(self, value: Expr) -> bool:
        form = self.affine.of(value)
        return (
            value.type == INT
            and form is not None
            and form.is_exact
            and abs(form.constant) < _NEAR_ZERO
        )


def with_signed_indices(expr: Expr, affine: Affine) -> Expr:
    """For a thread that takes no part, and whose unsigned index may have wrapped below zero."""

    def widened(narrow: Expr) -> Expr | None:
        number, form = narrow.type, affine.of(narrow)
        may_wrap = isinstance(number, Number) and number.size == INT.size and not number.is_signed
        if not may_wrap or form is None or not form.step or affine.is_thread_index(narrow):
            return None
        return library.pure("signed_index", change(narrow), result=LONG)

    def change(part: Expr) -> Expr:
        if isinstance(part, Index) and (position := widened(part.index)):
            return Index(change(part.base), position, part.type)
        if (
            isinstance(part, Cast)
            and size_of(part.type) > INT.size
            and (wide := widened(part.operand))
        ):
            return build.cast(wide, part.type)
        return walk.map_operands(part, change)

    return change(expr)
