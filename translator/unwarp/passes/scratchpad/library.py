"""The types and functions of runtime/scratchpad, as IR."""

from collections.abc import Sequence

from unwarp.ir import build, walk
from unwarp.ir.nodes import (
    AddressOf,
    Body,
    Call,
    Const,
    Declare,
    Evaluate,
    Expr,
    Intrinsic,
    Jump,
    Label,
    Loop,
    Member,
    Role,
    Scope,
    Stmt,
    Symbol,
    Var,
)
from unwarp.ir.types import BOOL, INT, VOID, Field, Library, Number, Pointer, Type
from unwarp.source.files import Span

OURS = "library"  # The signature that tells these functions from CUDA's.
SPAN = Library("Span")
WORD = Number("unsigned long long", 8, is_signed=False)


def call(name: str, *arguments: Expr | int, result: Type = VOID) -> Call:
    return Call(Intrinsic(name, Role.LIBRARY, OURS), _expressions(arguments), result)


def pure(name: str, *arguments: Expr | int, result: Type) -> Call:
    """One that may go if nothing reads its result."""
    return Call(Intrinsic(name, Role.PURE, OURS), _expressions(arguments), result)


def do(span: Span, name: str, *arguments: Expr | int) -> Stmt:
    return Evaluate(call(name, *arguments), span)


def variable(name: str, type_: Type | str) -> Var:
    return Var(build.temporary(name, Library(type_) if isinstance(type_, str) else type_))


def address(place: Expr) -> Expr:
    return AddressOf(place, Pointer(place.type))


def field(base: Expr, name: str, type_: Type = INT) -> Expr:
    return Member(base, Field(name, type_))


def is_not_empty(span: Expr) -> Expr:
    return build.negate(pure("is_empty", span, result=BOOL))


def offset(pointer: Expr, distance: Expr | int) -> Expr:
    """pointer + distance, for an array too."""
    (amount,) = _expressions([distance])
    return pointer if build.is_zero(amount) else build.binary("+", pointer, amount)


def suffix(number: Type) -> str:
    """How the library's functions name the type."""
    assert isinstance(number, Number)
    if number.is_float:
        return number.name
    if number.size <= INT.size:
        return "int" if number.is_signed else "unsigned"
    return "long" if number.is_signed else "ulong"


def loop(start: Declare, condition: Expr, step: Stmt, leaves: Label, body: Body) -> Stmt:
    """A `for` loop. A jump to `leaves` ends one turn."""
    label, span = Label(leaves.name), start.span
    inner_loops = [stmt for stmt in walk.statements(body) if isinstance(stmt, Loop)]
    if walk.jumps_to(inner_loops, (leaves, False)):
        body = (Scope(leaves, body, span),)
    else:

        def continued(stmt: Stmt) -> list[Stmt]:
            ends_turn = isinstance(stmt, Jump) and stmt.label is leaves
            return [Jump(label, stmt.span, continues=True) if ends_turn else stmt]

        body = walk.rewrite(body, continued)
    return Scope(Label("loop"), (start, Loop(label, condition, body, (step,), span)), span)


def declared(symbol: Symbol, span: Span) -> list[Stmt]:
    """An array of the core's, of which the emulator is told."""
    return [Declare(symbol, None, span), do(span, "UNWARP_WATCH", Var(symbol))]


def _expressions(arguments: Sequence[Expr | int]) -> tuple[Expr, ...]:
    return tuple(Const(a, INT) if isinstance(a, int) else a for a in arguments)
