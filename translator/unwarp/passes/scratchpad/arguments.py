"""Lays out a kernel's arguments. Those that the device cannot take travel in global memory."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from unwarp.analysis.pointers import Buffer
from unwarp.ir.nodes import Assign, Const, Declare, Stmt, Symbol, Var
from unwarp.ir.types import CHAR, INT, Library, Pointer, is_scalar, size_of
from unwarp.passes.scratchpad import library
from unwarp.passes.scratchpad.device import Device
from unwarp.source.files import Span

_SIZES = {Library("Grid"): 44, Library("Extent"): 24}  # As in arguments.h.
_WORD_BYTES, _PARCEL_ALIGNMENT = 8, 16


@dataclass(frozen=True, slots=True)
class Argument:
    """`source` is the method of runtime/scratchpad's Launch that gives it, for `subject`."""

    symbol: Symbol
    source: str
    subject: "int | Buffer | tuple[Argument, ...] | None" = None

    @property
    def bytes(self) -> int:
        type_ = self.symbol.type
        return _SIZES[type_] if isinstance(type_, Library) else size_of(type_)


def pass_arguments(
    arguments: Sequence[Argument],
    buffers: Sequence[Buffer],
    foreign: Collection[Buffer],
    device: Device,
    span: Span,
) -> tuple[list[Argument], list[Stmt]]:
    """The kernel's own, and the statements that declare the rest. The pointers of `foreign` need
    not be the device's."""
    direct = [a for a in arguments if device.takes_records or is_scalar(a.symbol.type)]
    wanted = {argument.symbol for argument in arguments}
    if not device.takes_records:  # Its runtime takes only its own addresses.
        hidden = {buffer.parameter for buffer in foreign}
        direct = [argument for argument in direct if argument.symbol not in hidden]
        buffers = [buffer for buffer in buffers if buffer not in foreign]
    # The device's runtime may have to see each pointer, to translate it.
    inner = {
        buffer: Argument(library.variable(buffer.name, buffer.place.type).symbol, "address", buffer)
        for buffer in buffers
        if not device.takes_records
        and not isinstance(buffer.place, Var)
        and buffer.parameter in wanted
    }
    direct += inner.values()
    while (
        sum(a.bytes + -a.bytes % _WORD_BYTES for a in direct) > device.argument_bytes - _WORD_BYTES
    ):
        direct.remove(
            max(reversed(direct), key=lambda a: (a.bytes, not isinstance(a.symbol.type, Pointer)))
        )
    parcelled = tuple(argument for argument in arguments if argument not in direct)
    statements: list[Stmt] = []
    if parcelled:
        parcel, offset = library.variable("parcel", Pointer(CHAR)), 0
        direct.append(Argument(parcel.symbol, "parcel", parcelled))
        for argument in parcelled:
            source, target = (
                library.offset(parcel, Const(offset, INT)),
                library.address(Var(argument.symbol)),
            )
            statements += [
                Declare(argument.symbol, None, span),
                library.do(span, "copy_in", source, target, argument.bytes),
            ]
            offset += argument.bytes + -argument.bytes % _PARCEL_ALIGNMENT
    statements += [Assign(b.place, Var(a.symbol), span) for b, a in inner.items() if a in direct]
    if not device.takes_records:
        direct.sort(key=lambda argument: isinstance(argument.symbol.type, Pointer))
    return direct, statements
