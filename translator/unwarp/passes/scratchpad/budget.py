"""Decides which buffers get streams and caches, and how wide a strip may be for all to fit."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from unwarp.analysis.affine import Affine
from unwarp.analysis.buffers import Buffers
from unwarp.analysis.pointers import Buffer
from unwarp.ir.nodes import Expr, Symbol, Var
from unwarp.ir.types import Type, size_of
from unwarp.passes.scratchpad.device import Device
from unwarp.passes.scratchpad.sites import Survey
from unwarp.passes.scratchpad.tiles import Tile

# Of the structs in runtime/scratchpad.
_STREAM_BYTES, _LINE_BYTES, _PANEL_BYTES, _CACHE_BYTES, _TAG_BYTES = 96, 32, 176, 80, 16
_SCATTERED_LINE_BYTES = 64
_MOST_STREAM_TILES = 12  # A stream's lines are bits of one word.
MOST_THREADS = 1024  # In a block.


@dataclass(frozen=True, slots=True)
class Room:
    """The layout of a tile in a core's memory, in elements."""

    element: Type
    step: int
    front: int  # Before the origin.
    back: int

    def length(self, threads: int) -> int:
        return self.front + threads * self.step + self.back

    def bytes(self, threads: int) -> int:
        return self.length(threads) * size_of(self.element)


def halo_of(tiles: Sequence[Tile]) -> int:
    offsets = [offset for tile in tiles for offset in tile.offsets.values()]
    return max(-min(offsets), max(offsets) - tiles[0].step + 1, 0)


def room_for(tiles: Sequence[Tile], device: Device, *, for_vectors: bool) -> Room:
    element, step = tiles[0].element, tiles[0].step
    halo = halo_of(tiles)
    unit = (device.vector_bytes if for_vectors else 8) // size_of(element)
    margin = -(-2 * halo // unit) * unit  # A stream fetches a halo around each row's own.
    # There, a tile may start within a word, and a vector then takes in the next one.
    spare = unit if for_vectors and device.vector_memory_bytes else 0
    return Room(element, step, margin, margin + spare)


@dataclass(slots=True, eq=False)
class Stream:
    buffer: Buffer
    tiles: list[Tile]
    room: Room
    for_vectors: bool
    is_panel: bool = False  # It has one tile, of which 2-D copies fetch many turns' rows at once.

    @property
    def line_count(self) -> int:
        """A line more for what is on its way in, and one for what is on its way out."""
        count, first = len(self.tiles), self.tiles[0]
        ahead = (count if count < 3 else -(-count // 3)) if first.loads else 0
        return count + ahead + bool(first.store)

    @property
    def state_bytes(self) -> int:
        return _PANEL_BYTES if self.is_panel else _STREAM_BYTES + self.line_count * _LINE_BYTES


@dataclass(frozen=True, slots=True)
class Cache:
    line_count: int
    line_bytes: int
    is_written: bool

    @property
    def bytes(self) -> int:
        return _CACHE_BYTES + self.line_count * (self.line_bytes + _TAG_BYTES)


@dataclass(slots=True, eq=False)
class PhasePlan:
    survey: Survey
    tiles: list[Tile]
    depth: int  # Of the team's loops around it.
    has_next_turn: Expr | None  # None if it is not worth looking ahead.
    vector_type: Type | None = None
    streams: list[Stream] = field(default_factory=list)
    block_memory: set[Symbol] = field(default_factory=set)  # What of it its vectors use.
    moved: list[Symbol] = field(default_factory=list)  # From vector memory, for its scalar code.

    @property
    def plain_tiles(self) -> list[Tile]:
        streamed = {tile for stream in self.streams for tile in stream.tiles}
        return [tile for tile in self.tiles if tile not in streamed]


def choose_streams(
    plan: PhasePlan, buffers: Buffers, device: Device, *, is_block: bool
) -> list[Stream]:
    if not buffers.are_apart:
        return []
    for_vectors, panels = plan.vector_type is not None, []
    # Elsewhere a strip is as wide as its room, and a stream keeps the rows of a halo.
    has_short_rows = device.has_2d_copies and (is_block or plan.depth > 0)
    groups: dict[tuple[Buffer, Type, int], list[Tile]] = defaultdict(list)
    for tile in plan.tiles:
        buffer = tile.buffer
        if buffer is None or tile.is_marked:
            continue
        is_alone = buffers.is_plain(buffer) and len(buffers.reaching(buffer)) == len(tile.offsets)
        is_read_only = buffers.is_read_only(tile.reference.roots)
        if is_read_only and has_short_rows:
            room = room_for([tile], device, for_vectors=for_vectors)
            panels.append(Stream(buffer, [tile], room, for_vectors, is_panel=True))
        elif plan.has_next_turn is not None and (is_alone or is_read_only):
            groups[buffer, tile.element, tile.step].append(tile)
    return panels + [
        Stream(buffer, tiles, room_for(tiles, device, for_vectors=for_vectors), for_vectors)
        for (buffer, _, _), tiles in groups.items()
        if len(tiles) <= _MOST_STREAM_TILES
    ]


def goes_on_in_order(place: Expr, affine: Affine, counters: set[Symbol]) -> bool:
    """Whether a turn of some loop moves the address by an element or a few."""
    address = affine.of_address(place)
    return address is not None and any(
        isinstance(atom, Var) and atom.symbol in counters and abs(factor) <= 4 * size_of(place.type)
        for atom, factor in address.terms
    )


def size_caches(
    uses: Counter[Buffer], in_order: set[Buffer], written: set[Buffer], room: int, device: Device
) -> dict[Buffer, Cache]:
    """The buffers with the fewest uses go without, if there is not room for all."""
    chosen = [buffer for buffer, _ in uses.most_common()]
    del chosen[room // Cache(2, _SCATTERED_LINE_BYTES, is_written=False).bytes :]
    caches = {}
    for buffer in chosen:
        share = room // len(chosen) - _CACHE_BYTES
        line_bytes = device.cache_line_bytes if buffer in in_order else _SCATTERED_LINE_BYTES
        wanted = min(uses[buffer] + 1, device.most_cache_lines)
        while line_bytes > _SCATTERED_LINE_BYTES and share < wanted * (line_bytes + _TAG_BYTES):
            line_bytes //= 2
        count = min(share // (line_bytes + _TAG_BYTES), device.most_cache_lines)
        caches[buffer] = Cache(count, line_bytes, buffer in written)
    return caches


@dataclass(frozen=True, slots=True)
class Needs:
    """What a kernel's tiles and its threads' variables take of a core's memories."""

    phases: Sequence[PhasePlan]
    kept: Sequence[Symbol]  # In an array for the team's threads,
    in_vector_memory: set[Symbol]
    rows: int  # of so many strips.
    device: Device
    block_bytes: int = 0  # Of the vector memory, for a block's arrays.

    def local_bytes(self, threads: int) -> int:
        return self._bytes(threads, in_vector_memory=False, of_phases=lambda n: max(n, default=0))

    def vector_bytes(self, threads: int) -> int:
        return self.block_bytes + self._bytes(threads, in_vector_memory=True, of_phases=sum)

    def _bytes(
        self, threads: int, *, in_vector_memory: bool, of_phases: Callable[[list[int]], int]
    ) -> int:
        has_two = bool(self.device.vector_memory_bytes)
        kept = [s for s in self.kept if (s in self.in_vector_memory) == in_vector_memory]
        lasting, passing = sum(size_of(s.type) for s in kept) * threads * self.rows, []
        for phase in self.phases:
            for_vectors = phase.vector_type is not None
            if not in_vector_memory:
                lasting += sum(stream.state_bytes for stream in phase.streams)
            if (has_two and for_vectors) != in_vector_memory:
                continue
            lasting += sum(s.line_count * s.room.bytes(threads) for s in phase.streams)
            rooms = (room_for([t], self.device, for_vectors=for_vectors) for t in phase.plain_tiles)
            passing.append(
                sum(room.bytes(threads) for room in rooms)
                + threads * sum(tile.is_marked for tile in phase.tiles)
                + threads * sum(size_of(symbol.type) for symbol in phase.moved)
            )
        return lasting + of_phases(passing)

    def widest_strip(self, local_room: int, lanes: int, most: int) -> int:
        """Zero if not even one vector of threads fits."""
        vector_room = self.device.vector_memory_bytes * 15 // 16
        for threads in range(most // lanes * lanes, 0, -lanes):
            if (
                self.local_bytes(threads) <= local_room
                and self.vector_bytes(threads) <= vector_room
            ):
                return threads
        return 0
