"""Runs a phase's threads a vector at a time, if it only does regular arithmetic on floats.

y_tile[t] = a * x_tile[t] + y_tile[t];   ->   store(y_tile + t, mac(a, load(x_tile + t), ...));

Integers and addresses keep the value that they have for the vector's first thread.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from unwarp.analysis.affine import Affine
from unwarp.analysis.uniformity import Uniformity
from unwarp.analysis.usage import changed_symbols
from unwarp.ir import build, walk
from unwarp.ir.nodes import (
    Assign,
    Binary,
    Body,
    Call,
    Comment,
    Const,
    Declare,
    Evaluate,
    Expr,
    If,
    Index,
    Jump,
    Loop,
    Member,
    Role,
    Scope,
    Stmt,
    Storage,
    Symbol,
    Unary,
    Var,
)
from unwarp.ir.types import Array, Number, Record, Type, is_float, size_of
from unwarp.passes.scratchpad import library
from unwarp.passes.scratchpad.device import Home, Lanes, Machine
from unwarp.passes.scratchpad.maths import library_name
from unwarp.passes.scratchpad.rows import Guard, with_signed_indices
from unwarp.passes.scratchpad.sites import Survey
from unwarp.passes.scratchpad.variables import is_shared
from unwarp.source.files import Span

_MOST_PARTS = 6


class StaysScalarError(Exception):
    def __init__(self, cause: str, span: Span) -> None:
        super().__init__(cause)
        self.cause, self.span = cause, span  # The cause completes "this stays scalar, as ...".


@dataclass(frozen=True, slots=True)
class Elements:
    """Where a variable's or a site's values lie for a vector's threads."""

    home: Home
    address: Expr
    name: str


class Vectors:
    """`elements` has the tiles' stand-ins and the carried variables. Others lie elsewhere."""

    def __init__(
        self,
        survey: Survey,
        elements: Mapping[Symbol, Elements],
        first: Expr,
        facts: Uniformity,
        machine: Machine,
        scalar: Callable[[Expr], Expr],
        *,
        fuses: bool,
        reach: set[Symbol] | None,
    ) -> None:
        self.type: Type | None = None
        self.block_memory: set[Symbol] = set()  # What of it the vectors use,
        self._reach = reach  # and what they may. None for all.
        self._survey, self._elements, self._first = survey, elements, first
        self._machine, self._scalar, self._fuses = machine, scalar, fuses
        self._span, self._guard = survey.phase.span, survey.active
        self._elsewhere = {site.stand_in: site for site in survey.sites if site.stand_in}
        self._variables: dict[Symbol, tuple[Var, Guard]] = {}
        self._steps: list[Stmt] = []  # What precedes the statement that is being lowered.
        self._own = own = {*survey.phase.carried, *self._elsewhere, *facts.in_memory}
        self._is_common: Callable[[Symbol], bool] = lambda symbol: (
            symbol not in own and not facts.of(Var(symbol)).is_varying
        )
        self._affine = Affine(survey.row.definitions, self._is_common)

    def lower(self) -> Body:
        """Raises StaysScalarError."""
        survey, span = self._survey, self._span
        loops = [stmt for stmt in walk.statements(survey.body) if isinstance(stmt, Loop)]
        is_straight = all(then and then.includes(survey.active) for then, _ in survey.arms.values())
        held = [s for s in survey.phase.carried if is_straight and s in changed_symbols(loops)]
        # Those stay in registers while the loops run.
        copies = {s: Var(replace(s, is_temporary=True)) for s in held}
        loads = [Declare(copy.symbol, Var(symbol), span) for symbol, copy in copies.items()]
        stores = [Assign(Var(symbol), copy, span) for symbol, copy in copies.items()]
        self._own.update(copy.symbol for copy in copies.values())
        before = self._body(tuple(loads))
        self._variables |= {symbol: self._variables[copy.symbol] for symbol, copy in copies.items()}
        body = self._body(survey.body)
        for symbol in held:
            del self._variables[symbol]
        return *before, *body, *self._body(tuple(stores))

    def _body(self, body: Body) -> Body:
        result: list[Stmt] = []
        for stmt in body:
            outer, self._steps = self._steps, []
            lowered = list(self._statement(stmt))
            result += [*self._steps, *lowered]
            self._steps = outer
        return tuple(result)

    def _named(self, name: str, value: Expr) -> Expr:
        """Keeps statements short enough to read."""
        variable = library.variable(name, value.type)
        self._steps.append(Declare(variable.symbol, value, self._span))
        return variable

    def _refusal(self, cause: str) -> StaysScalarError:
        return StaysScalarError(cause, self._span)

    def _statement(self, stmt: Stmt) -> Iterator[Stmt]:
        self._span = stmt.span
        if walk.has_effects(stmt):
            raise self._refusal("each thread has to make this call")
        match stmt:
            case Comment():
                yield stmt
            case Declare(symbol) if symbol in self._survey.row.moved:
                pass
            case Declare():
                yield self._declaration(stmt)
            case Assign():
                yield self._assignment(stmt)
            case If():
                yield from self._branch(stmt)
            case Loop() if self._is_uniform(stmt.condition):
                yield walk.map_bodies(walk.map_expressions(stmt, self._scalar), self._body)
            case Scope():
                yield walk.map_bodies(stmt, self._body)
            case _:
                raise self._refusal("threads may take different paths here")

    def _branch(self, branch: If) -> Iterator[Stmt]:
        then, otherwise = self._survey.arms[branch]
        code = walk.without_comments(branch.then)
        if otherwise and len(code) == 1 and isinstance(code[0], Jump) and not branch.otherwise:
            if otherwise.includes(self._survey.active):
                return
        elif self._is_uniform(branch.condition):
            yield walk.map_bodies(walk.map_expressions(branch, self._scalar), self._body)
            return
        arms = [
            (guard, body)
            for guard, body in ((then, branch.then), (otherwise, branch.otherwise))
            if body
        ]
        for guard, body in arms:
            if guard is None:
                raise self._refusal("threads may take different paths here")
            if guard.includes(self._guard):
                yield from self._body(body)
                continue
            outer, self._guard = self._guard, guard
            yield If(library.is_not_empty(guard.span), self._body(body), (), branch.span)
            self._guard = outer

    def _declaration(self, stmt: Declare) -> Stmt:
        symbol, value = stmt.symbol, stmt.value
        is_common = self._is_common(symbol) and not isinstance(symbol.type, Array | Record)
        if is_common and (value is None or self._is_uniform(value)):
            return self._scalar_declaration(stmt)
        if is_common or not is_float(symbol.type):
            if value is None or self._affine.of(Var(symbol)) is None:
                raise self._refusal(f"'{symbol.name}' is not a float, and differs between threads")
            return self._scalar_declaration(
                replace(stmt, value=with_signed_indices(value, self._affine))
            )
        own = replace(symbol, type=self._machine.vector_type(self._note(symbol.type)))
        self._variables[symbol] = Var(own), self._guard
        return Declare(own, self._vector(value or build.zero(symbol.type)), stmt.span)

    def _scalar_declaration(self, stmt: Declare) -> Stmt:
        variable = self._scalar(Var(stmt.symbol))
        if not isinstance(variable, Var):
            raise self._refusal(f"'{stmt.symbol.name}' is a pointer that is kept in memory")
        return Declare(variable.symbol, stmt.value and self._scalar(stmt.value), stmt.span)

    def _assignment(self, stmt: Assign) -> Stmt:
        place = stmt.place
        if isinstance(place, Var) and place.symbol in self._variables:
            own, guard = self._variables[place.symbol]
            value = self._vector(stmt.value)
            if guard is not self._guard:
                value = self._machine.choose(value, own, Lanes(self._guard.span, self._first))
            return Assign(own, value, stmt.span)
        symbol = place.symbol if isinstance(place, Var) and isinstance(place.type, Number) else None
        is_common = symbol and symbol.storage is Storage.LOCAL and self._is_common(symbol)
        if is_common and self._is_uniform(stmt.value):
            return walk.map_expressions(stmt, self._scalar)
        target, lanes = self._elements_of(place), Lanes(self._guard.span, self._first)
        store = self._machine.store_vector(
            target.home, target.address, self._vector(stmt.value), lanes
        )
        if store is None:
            raise self._refusal("a vector cannot be stored between two others")
        return Evaluate(store, stmt.span)

    def _note(self, type_: Type) -> Type:
        if type_ not in self._machine.device.vector_types or self.type not in (None, type_):
            raise self._refusal("its values are not all of one type that vectors hold")
        self.type = type_
        return type_

    def _elements_of(self, place: Expr) -> Elements:
        self._note(place.type)
        root, address = walk.root_symbol(place), self._affine.of_address(place)
        if isinstance(place, Var) and place.symbol in self._elements:
            found = self._elements[place.symbol]
        elif root and is_shared(root) and address and address.step == size_of(place.type):
            start = with_signed_indices(build.address_of(place), self._affine)
            found = Elements(Home.SLICE, self._scalar(start), f"{root.name}_lanes")
        else:
            raise self._refusal("neighbouring threads do not use neighbouring elements of a tile")
        if root and found.home is Home.SLICE:
            if self._reach is not None and root not in self._reach:
                raise self._refusal(f"'{root.name}' has to be in the scalar code's memory")
            self.block_memory.add(root)
        return found

    def _is_uniform(self, expr: Expr) -> bool:
        if isinstance(expr, Var) and expr.symbol in self._elsewhere:
            address = self._elsewhere[expr.symbol].address
            return address is not None and address.step == 0
        if isinstance(expr, Var) and expr.symbol in self._variables:
            return False
        if self._affine.is_uniform(expr):
            return True
        if isinstance(expr, Var | Index | Member):
            root = walk.root_symbol(expr)
            is_own = root is not None and root.storage is Storage.LOCAL
            return not is_own and all(map(self._is_uniform, walk.address_operands(expr)))
        operands = walk.operands(expr)
        return bool(operands) and all(map(self._is_uniform, operands))

    def _vector(self, expr: Expr) -> Expr:
        return self._machine.as_vector(self._value(expr))

    def _value(self, expr: Expr) -> Expr:
        """A scalar, if all the threads have the same."""
        element = self._note(expr.type)
        if self._is_uniform(expr):
            return self._scalar(expr)
        match expr:
            case Var(symbol) if symbol in self._variables:
                return self._variables[symbol][0]
            case Var() | Index() | Member():
                source, lanes = self._elements_of(expr), Lanes(self._guard.span, self._first)
                loaded = self._machine.load_vector(source.home, source.address, element, lanes)
                return self._named(source.name, loaded)
            case Binary("+", Binary("*", a, b) as product, c) | Binary(
                "+", c, Binary("*", a, b) as product
            ) if self._fuses and not self._is_uniform(product):
                return self._operation("mac", (a, b, c), element)
            case Binary(operator, left, right):
                return self._operation(operator, (left, right), element)
            case Unary("-", operand):
                return self._operation("*", (Const(-1.0, element), operand), element)
            case Call(role=Role.PURE) if name := library_name(expr):
                return self._operation(name.removesuffix("f"), expr.arguments, element)
        raise self._refusal("this operation has no vector form")

    def _operation(self, name: str, operands: tuple[Expr, ...], element: Type) -> Expr:
        result = self._machine.vector_operation(name, list(map(self._value, operands)), element)
        if result is None:
            raise self._refusal(f"the device has no vector form of '{name}'")
        is_long = sum(1 for _ in walk.subexpressions([result])) > _MOST_PARTS
        return self._named("part", result) if is_long else result
