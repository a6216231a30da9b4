"""Gathers a phase's accesses into tiles, each of which one copy brings in and one takes out.

A tile is loaded before a strip's threads run and stored after them. A kernel without races cannot
tell, unless one thread reaches the same bytes in another way in between.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from unwarp.analysis.affine import Linear
from unwarp.analysis.buffers import Buffers, Kind
from unwarp.analysis.pointers import Buffer, only_buffer
from unwarp.ir.types import Type, size_of
from unwarp.passes.scratchpad.rows import Guard
from unwarp.passes.scratchpad.sites import Site, Survey

_MOST_STEP = 16  # Elements from one thread to the next.
_MOST_GAP, _MOST_HALO = 8, 64  # Elements between neighbouring sites of a tile, and across them all.


@dataclass(frozen=True, slots=True)
class Reach:
    """Thread t uses the elements from step * t + lowest to step * t + highest."""

    guard: Guard
    lowest: int
    highest: int


@dataclass(slots=True, eq=False)
class Tile:
    reference: Site  # Its address for the strip's first thread is the tile's origin.
    step: int
    offsets: dict[Site, int]  # In the order of the phase.
    loads: list[Reach] = field(default_factory=list)
    store: Reach | None = None  # Every element of it is stored.
    is_marked: bool = False  # Otherwise, each thread notes whether it stored its element.

    @property
    def element(self) -> Type:
        return self.reference.place.type

    @property
    def buffer(self) -> Buffer | None:
        return only_buffer(self.reference.roots)

    @property
    def first_store(self) -> int | None:
        return min((site.start for site in self.offsets if site.writes), default=None)


def tile_step(address: Linear | None, element: Type) -> int:
    """Zero if the address is not one for a tile."""
    step, rest = divmod(address.step, size_of(element)) if address else (0, 0)
    return step if not rest and 0 < step <= _MOST_STEP else 0


def find_tiles(survey: Survey, buffers: Buffers, unwanted: set[Buffer]) -> list[Tile]:
    """Those that store come in the order in which they have to."""
    sites = [
        site
        for site in survey.sites
        if tile_step(site.address, site.place.type)
        and (not buffers.is_ordered or buffers.is_read_only(site.roots))
        and not site.roots & unwanted
    ]
    tiles = [tile for group in _neighbours(sites) if (tile := _tile_of(group))]
    while blocked := [tile for tile in tiles if _is_blocked(tile, tiles, survey.sites, buffers)]:
        tiles = [tile for tile in tiles if tile not in blocked]
    return sorted(tiles, key=lambda tile: tile.first_store or 0)


def _constant(site: Site) -> int:
    assert site.address is not None
    return site.address.constant


def _neighbours(sites: list[Site]) -> Iterator[list[Site]]:
    rows: dict[object, list[Site]] = defaultdict(list)
    for site in sites:
        assert site.address is not None
        phase = _constant(site) % size_of(site.place.type)
        rows[site.roots, site.place.type, site.address.step, site.address.terms, phase].append(site)
    for row in rows.values():
        size, step = size_of(row[0].place.type), tile_step(row[0].address, row[0].place.type)
        groups: list[list[Site]] = []
        for site in sorted(row, key=_constant):
            is_near = (
                groups
                and _constant(site) - _constant(groups[-1][-1]) <= max(step, _MOST_GAP) * size
            )
            if is_near and _constant(site) - _constant(groups[-1][0]) <= _MOST_HALO * size:
                groups[-1].append(site)
            else:
                groups.append([site])
        yield from ([site for site in row if site in group] for group in groups)


def _tile_of(sites: list[Site]) -> Tile | None:
    """Leaves out the sites whose elements no copy can be sure of."""
    certain = [site for site in sites if site.path.is_certain]
    step = tile_step(sites[0].address, sites[0].place.type)
    stores = [site for site in sites if site.writes]
    whole = _stores_all(stores, step)
    is_marked = not whole and step == 1 and len(set(map(_constant, stores))) == 1
    kept = [s for s in sites if (whole or is_marked if s.writes else _is_covered(s, certain))]
    if not kept:
        return None
    # The middle one, so that the rows of a stencil get the same origins in turn. Vectors store best
    # to a tile's origin.
    choices = [site for site in kept if site.writes] or kept
    middle = min(map(_constant, choices)) + max(map(_constant, choices))
    reference = min(choices, key=lambda s: (abs(2 * _constant(s) - middle), abs(_constant(s))))
    size = size_of(reference.place.type)
    tile = Tile(reference, step, {s: (_constant(s) - _constant(reference)) // size for s in kept})
    tile.is_marked = is_marked
    if whole:
        tile.store = _reach(whole, [tile.offsets[site] for site in stores])
    loaded: dict[Guard, list[int]] = defaultdict(list)
    for site in kept:
        if not site.writes and not any(_sets(store, site) for store in stores if store in kept):
            loaded[site.path.guard].append(tile.offsets[site])
    reaches = [_reach(guard, offsets) for guard, offsets in loaded.items()]
    tile.loads = [r for r in reaches if not any(o is not r and _holds(o, r) for o in reaches)]
    return tile


def _reach(guard: Guard, offsets: list[int]) -> Reach:
    return Reach(guard, min(offsets), max(offsets))


def _holds(outer: Reach, inner: Reach) -> bool:
    is_wider = outer.lowest <= inner.lowest and inner.highest <= outer.highest
    return is_wider and outer.guard.includes(inner.guard)


def _is_covered(load: Site, certain: list[Site]) -> bool:
    """Whether the element lies between two that are certainly used, and so may be read."""
    others = [_constant(site) for site in certain if site.path.guard.includes(load.path.guard)]
    return bool(others) and min(others) <= _constant(load) <= max(others)


def _sets(store: Site, load: Site) -> bool:
    is_before = store.path.is_certain and store.end < load.start
    return (
        is_before and store.address == load.address and store.path.guard.includes(load.path.guard)
    )


def _stores_all(stores: list[Site], step: int) -> Guard | None:
    """The threads that each store a stretch of elements, if those stretches meet."""
    for guard in (store.path.guard for store in stores if store.path.is_certain):
        sure = {_constant(s) for s in stores if s.path.is_certain and s.path.guard is guard}
        size = size_of(stores[0].place.type)
        if sure == {min(sure) + size * element for element in range(step)} and all(
            _constant(store) in sure and guard.includes(store.path.guard) for store in stores
        ):
            return guard
    return None


def _is_blocked(tile: Tile, tiles: list[Tile], sites: list[Site], buffers: Buffers) -> bool:
    for other in sites:
        if other in tile.offsets:
            continue
        for own in tile.offsets:
            if not (own.writes or other.writes) or not _may_meet(own, other, buffers):
                continue
            if own.kind is Kind.LOAD and other.start <= own.end:
                return True
            if (
                own.writes
                and other.end >= own.start
                and not _is_stored_later(other, own, tile, tiles)
            ):
                return True
    return False


def _is_stored_later(other: Site, own: Site, tile: Tile, tiles: list[Tile]) -> bool:
    theirs = next((t.first_store for t in tiles if other in t.offsets), None)
    return other.writes and other.start > own.end and (theirs or 0) > (tile.first_store or 0)


def _may_meet(one: Site, other: Site, buffers: Buffers) -> bool:
    """Whether one thread may reach the same bytes at both."""
    if (
        one.address
        and other.address
        and (one.address.step, one.address.terms) == (other.address.step, other.address.terms)
    ):
        distance = _constant(other) - _constant(one)
        return -size_of(other.place.type) < distance < size_of(one.place.type)
    return buffers.may_alias(one.roots, other.roots)
