"""Describes the version of a kernel that most launches on a scratchpad device run."""

from collections import defaultdict
from collections.abc import Iterator

from unwarp.analysis.buffers import Kind
from unwarp.analysis.pointers import Buffer, only_buffer
from unwarp.ir import walk
from unwarp.ir.nodes import Binary, Call, Select, Unary
from unwarp.passes.scratchpad.budget import MOST_THREADS, PhasePlan
from unwarp.passes.scratchpad.kernels import Version
from unwarp.passes.scratchpad.preparing import local_bytes
from unwarp.targets.description import Budget, Description, Transfer
from unwarp.targets.scratchpad.target import ScratchpadKernel


def describe_scratchpad_kernel(kernel: ScratchpadKernel) -> Description:
    version = kernel.versions[0]
    counts = {phase: _operations(phase) for phase in version.plan.phases.values()}
    in_vectors = sum(count for phase, count in counts.items() if phase.vector_type)
    share = in_vectors / max(sum(counts.values()), 1)
    return Description(tuple(_budgets(kernel, version)), _transfers(version), share)


def _operations(phase: PhasePlan) -> int:
    parts = walk.all_expressions(phase.survey.body)
    return len(phase.survey.sites) + sum(
        isinstance(part, Binary | Unary | Select | Call) for part in parts
    )


def _budgets(kernel: ScratchpadKernel, version: Version) -> Iterator[Budget]:
    plan, device, source = version.plan, version.frame.device, kernel.prepared.kernel
    parts = {
        "stack reserve": device.stack_bytes,
        "local arrays": local_bytes(plan.body, source),
        "caches": sum(cache.bytes for cache in plan.caches.values()),
    }
    parts["tiles"] = device.local_bytes - plan.spare_bytes - sum(parts.values())
    yield Budget(device.local_name, device.local_bytes, parts)
    if device.vector_memory_bytes:
        tiles = sum(version.frame.in_vector_memory.values())
        yield Budget("AM", device.vector_memory_bytes, {"tiles": tiles})
    # The launch decides the block's size, so this is for the largest.
    threads = min(source.max_threads or MOST_THREADS, MOST_THREADS) * plan.is_block
    parts = {
        "__shared__ variables": version.shared_bytes,
        "values across barriers": version.thread_bytes * threads,
    }
    yield Budget(device.cluster_name, device.cluster_bytes, parts)


def _transfers(version: Version) -> tuple[Transfer, ...]:
    writes: dict[tuple[str, str], set[bool]] = defaultdict(set)
    for buffer, method, is_write in _accesses(version):
        writes[buffer.name if buffer else "(any)", method].add(is_write)
    return tuple(
        Transfer(name, method, "both" if len(kinds) > 1 else "out" if True in kinds else "in")
        for (name, method), kinds in sorted(writes.items())
    )


def _accesses(version: Version) -> Iterator[tuple[Buffer | None, str, bool]]:
    """Each access to global memory: its buffer, how it is served, and whether it writes."""
    plan = version.plan

    def untiled(buffer: Buffer | None) -> str:
        if buffer in version.frame.partials:
            return "partial results"
        if buffer in version.tables:
            return "table"
        return "cache" if buffer in plan.caches else "single"

    for phase in plan.phases.values():
        methods = {site: "tile" for tile in phase.tiles for site in tile.offsets}
        for stream in phase.streams:
            sites = (site for tile in stream.tiles for site in tile.offsets)
            methods |= dict.fromkeys(sites, "panel" if stream.is_panel else "stream")
        for site in phase.survey.sites:
            buffer = only_buffer(site.roots)
            method = methods.get(site) or untiled(buffer)
            yield buffer, method, site.writes
            if site.kind is Kind.CALL and method == "single":
                yield buffer, method, False
    in_phases = set(walk.statements(plan.phases))
    for_the_team = [access for access in plan.buffers.accesses if access.stmt not in in_phases]
    for phase in plan.phases.values():
        for stmt in walk.statements(phase.survey.row.statements):
            for_the_team += plan.buffers.accesses_of(stmt)
    for access in for_the_team:
        yield (buffer := only_buffer(access.roots)), untiled(buffer), access.writes
