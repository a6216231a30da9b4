"""Estimates a plan's work, for the model by which a launch picks the shape of its teams."""

from dataclasses import dataclass, field

from unwarp.ir.types import size_of
from unwarp.passes.scratchpad.budget import PhasePlan
from unwarp.passes.scratchpad.device import Device
from unwarp.passes.scratchpad.planning import Plan, is_common_to_rows
from unwarp.passes.scratchpad.weights import TURNS, operations, weigh

_CYCLES_OF_ACCESS = 20  # One that no tile serves.


@dataclass(slots=True)
class Traffic:
    copies: int = 0
    bytes: int = 0  # For each thread.


@dataclass(slots=True)
class Work:
    """As `Strips` in runtime/scratchpad's planning.hpp."""

    cycles: float = 0
    each_row: Traffic = field(default_factory=Traffic)
    each_team: Traffic = field(default_factory=Traffic)
    each_core: Traffic = field(default_factory=Traffic)


def estimate_work(plan: Plan, device: Device) -> Work:
    work = Work()
    for phase in plan.phases.values():
        turns = TURNS**phase.depth
        lanes = device.vector_bytes // size_of(phase.vector_type) if phase.vector_type else 1
        untiled = len(phase.survey.sites) - sum(len(tile.offsets) for tile in phase.tiles)
        work.cycles += (
            turns * (weigh(phase.survey.body, operations) + _CYCLES_OF_ACCESS * untiled) / lanes
        )
        _add_copies(work, phase, turns, has_rows=plan.has_rows)
    return work


def _add_copies(work: Work, phase: PhasePlan, turns: int, *, has_rows: bool) -> None:
    streamed = {tile for stream in phase.streams for tile in stream.tiles}
    halos = {tile for stream in phase.streams if not phase.depth for tile in stream.tiles[1:]}
    for tile in phase.tiles:
        traffic = work.each_core if tile in halos else work.each_row
        if has_rows and tile in streamed and is_common_to_rows(tile, phase.survey):
            traffic = work.each_team
        copies = turns * (bool(tile.loads) + (tile.first_store is not None))
        traffic.copies += copies
        traffic.bytes += copies * tile.step * size_of(tile.element)
