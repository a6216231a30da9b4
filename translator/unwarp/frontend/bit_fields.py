"""Spells reads and writes of bit-fields as arithmetic on the bytes that hold them."""

from collections.abc import Iterator

from unwarp.frontend.errors import InexpressibleError
from unwarp.ir import build, walk
from unwarp.ir.nodes import AddressOf, Assign, Body, Const, Declare, Expr, Member, Stmt, Var
from unwarp.ir.types import BYTE, INT, LONG, UINT, ULONG, Bits, Number
from unwarp.source.files import Span


def bits_of(place: Expr) -> Bits | None:
    return place.field.bits if isinstance(place, Member) else None


def expand_bit_fields(body: Body) -> Body:
    if not any(map(bits_of, walk.all_expressions(body))):
        return body
    return walk.rewrite(body, _expand)


def _expand(stmt: Stmt) -> Iterator[Stmt]:
    if isinstance(stmt, Assign) and isinstance(stmt.place, Member) and stmt.place.field.bits:
        yield from _write(stmt.place, stmt.place.field.bits, _with_reads(stmt.value), stmt.span)
    else:
        yield walk.map_expressions(stmt, _with_reads)


def _with_reads(expr: Expr) -> Expr:
    if isinstance(expr, AddressOf) and bits_of(expr.place):
        raise InexpressibleError("a reference to a bit-field")
    expr = walk.map_operands(expr, _with_reads)
    if not isinstance(expr, Member) or (bits := expr.field.bits) is None:
        return expr
    word = _word(bits)
    pieces = (
        _shifted(build.cast(byte, word), position) for byte, position in _bytes(expr.base, bits)
    )
    # Going up and then down drops the neighbours' bits and extends the sign.
    spare = 8 * word.size - bits.width
    raised = _shifted(build.join("|", pieces, build.zero(word)), spare)
    if isinstance(expr.type, Number) and expr.type.is_signed:
        raised = build.cast(raised, INT if word == UINT else LONG)
    return build.cast(_shifted(raised, -spare), expr.type)


def _write(place: Member, bits: Bits, value: Expr, span: Span) -> Iterator[Stmt]:
    frozen: list[Stmt] = []

    def freeze(operand: Expr) -> Expr:
        symbol = build.temporary("bits", operand.type)
        frozen.append(Declare(symbol, operand, span))
        return Var(symbol)

    word = freeze(build.cast(value, _word(bits)))
    record = walk.map_address(_with_reads(place.base), freeze)
    yield from frozen
    for byte, position in _bytes(record, bits):
        ones = (1 << bits.width) - 1
        own = (ones >> position if position >= 0 else ones << -position) & 0xFF
        kept = build.binary("&", build.cast(byte, UINT), _hexadecimal(0xFF ^ own))
        new = build.binary("&", build.cast(_shifted(word, -position), UINT), _hexadecimal(own))
        yield Assign(byte, build.cast(build.binary("|", kept, new), BYTE), span)


def _word(bits: Bits) -> Number:
    return UINT if bits.width <= 8 * UINT.size else ULONG


def _bytes(record: Expr, bits: Bits) -> Iterator[tuple[Expr, int]]:
    """Each byte that holds a part of the field, and where its lowest bit lies in the field."""
    for number in range(bits.start // 8, (bits.start + bits.width + 7) // 8):
        yield build.index(Member(record, bits.storage), Const(number, INT)), 8 * number - bits.start


def _shifted(value: Expr, left: int) -> Expr:
    return build.binary("<<" if left > 0 else ">>", value, Const(abs(left), INT)) if left else value


def _hexadecimal(value: int) -> Const:
    return Const(value, UINT, is_hexadecimal=True)
