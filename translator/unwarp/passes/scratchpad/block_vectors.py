"""Decides what of a block's memory goes to vector memory, on a device where that lies apart.

Vectors can then use it, but scalar code reaches it only an element at a time, and slowly.
"""

from collections.abc import Collection, Iterable

from unwarp.analysis.usage import find_usage, read_symbols, written_symbol
from unwarp.ir import walk
from unwarp.ir.nodes import Body, Stmt, Storage, Symbol
from unwarp.ir.types import Array, Type, size_of
from unwarp.passes.scratchpad.budget import MOST_THREADS, PhasePlan
from unwarp.passes.scratchpad.device import Device
from unwarp.passes.scratchpad.weights import TURNS, operations, weigh

# Around each array: a vector that has one thread at its edge, and the word that it may straddle.
_MARGIN_BYTES = 128 + 8
_READ_PENALTY, _WRITE_PENALTY = 4, 16  # In scalar operations.


def element_of(type_: Type) -> Type:
    return element_of(type_.element) if isinstance(type_, Array) else type_


def margin_of(symbol: Symbol) -> int:
    """In elements."""
    return _MARGIN_BYTES // size_of(element_of(symbol.type))


def length_of(symbol: Symbol) -> int:
    """Of a shared variable, or of the array for a carried one, with its margins."""
    count = size_of(symbol.type) // size_of(element_of(symbol.type))
    return count * (1 if symbol.storage is Storage.SHARED else MOST_THREADS) + 2 * margin_of(symbol)


def bytes_of(symbols: Iterable[Symbol]) -> int:
    return sum(length_of(symbol) * size_of(element_of(symbol.type)) for symbol in symbols)


def may_move(body: Body, kept: Collection[Symbol], device: Device) -> set[Symbol]:
    """Those that hold what vectors do, and that no pointer leads to."""
    shared = (s for s in walk.mentioned_symbols(body) if s.storage is Storage.SHARED)
    found = {s for s in (*shared, *kept) if element_of(s.type) in device.vector_types}
    found -= find_usage(body).addressed
    return found if bytes_of(found) <= device.vector_memory_bytes // 2 else set()


def gains(phases: Iterable[PhasePlan], moved: set[Symbol]) -> bool:
    """Whether the phases that use them in vectors save more than the others lose."""

    def penalty(stmt: Stmt) -> int:
        reads = sum(symbol in moved for symbol in read_symbols(stmt))
        return _READ_PENALTY * reads + _WRITE_PENALTY * (written_symbol(stmt) in moved)

    def saving(phase: PhasePlan) -> int:
        body = phase.survey.body
        if phase.vector_type is None:
            return -weigh(body, penalty)
        return weigh(body, operations) if phase.block_memory else 0

    return sum(TURNS**phase.depth * saving(phase) for phase in phases) > 0
