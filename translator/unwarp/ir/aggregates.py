"""Spells operations on whole records and arrays as assignments of scalars."""

from collections.abc import Callable, Iterable

from unwarp.ir import build
from unwarp.ir.nodes import (
    Assign,
    Body,
    Const,
    Declare,
    Expr,
    Label,
    Loop,
    Member,
    Scope,
    Stmt,
    Var,
)
from unwarp.ir.types import (
    INT,
    POINTER_BYTES,
    UNSIGNED_OF_SIZE,
    Array,
    Pointer,
    Record,
    is_empty,
)
from unwarp.source.files import Span

_MOST_UNROLLED = 4


def for_each_index(
    start: int, stop: int, make_body: Callable[[Expr], Iterable[Stmt]], span: Span
) -> Body:
    if stop - start <= _MOST_UNROLLED:
        return tuple(stmt for i in range(start, stop) for stmt in make_body(Const(i, INT)))
    return counted_loop(start, stop, Label("elements"), make_body, span)


def counted_loop(
    start: int, stop: int, label: Label, make_body: Callable[[Expr], Iterable[Stmt]], span: Span
) -> Body:
    counter = Var(build.temporary("element", INT))
    loop = Loop(
        label,
        build.binary("<", counter, Const(stop, INT)),
        tuple(make_body(counter)),
        (Assign(counter, build.binary("+", counter, Const(1, INT)), span),),
        span,
    )
    return (Scope(Label("loop"), (Declare(counter.symbol, Const(start, INT), span), loop), span),)


def copy(target: Expr, source: Expr | None, span: Span) -> Body:
    """Copies one place to another, or without a source, zeroes it.

    The places' addresses are evaluated many times, so the stores must not change them.
    """

    def copy_part(part: Callable[[Expr], Expr]) -> Body:
        return copy(part(target), source and part(source), span)

    match target.type:
        case Record(is_union=True):
            return copy_part(_as_words)
        case Record(stored_fields=fields):
            return tuple(
                stmt
                for member in fields
                if not is_empty(member.type)
                for stmt in copy(Member(target, member), source and Member(source, member), span)
            )
        case Array(count=count):
            return for_each_index(
                0, count or 0, lambda i: copy_part(lambda whole: build.index(whole, i)), span
            )
    return (Assign(target, source or build.zero(target.type), span),)


def _as_words(place: Expr) -> Expr:
    assert isinstance(place.type, Record)
    word = UNSIGNED_OF_SIZE[min(place.type.alignment, POINTER_BYTES)]
    words = Array(word, place.type.size // word.size)
    return build.dereference(build.cast(build.address_of(place), Pointer(words)))
