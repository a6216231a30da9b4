"""Checks one launch on buffers that live in this process."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from unwarp.build.flags import BuildSettings
from unwarp.check.harness import prepared
from unwarp.check.launches import Dim3, Launch, Memory, Region, Regions
from unwarp.check.live import check_launch
from unwarp.check.results import Outcome
from unwarp.check.staging import Stage
from unwarp.check.tolerances import Tolerances
from unwarp.check.trial import Policy, Trial
from unwarp.port import Options


@dataclass(frozen=True, slots=True)
class HostBuffer:
    """Bytes in this process. No two overlap. Unless they are read-only, they get the results."""

    address: int
    data: memoryview


@dataclass(frozen=True, slots=True)
class SingleLaunch:
    key: str
    grid: Dim3
    block: Dim3
    shared_bytes: int
    arguments: tuple[bytes, ...]
    buffers: tuple[HostBuffer, ...]
    variables: Mapping[str, HostBuffer] = field(default_factory=dict)  # By their keys.


def check_single_launch(
    options: Options,
    settings: BuildSettings,
    call: SingleLaunch,
    tolerances: Tolerances,
    *,
    sanitize: bool = False,
) -> Outcome:
    """The outcome has the one kernel. The buffers are left with the reference's results."""
    with prepared(options, settings, lambda _step: None, sanitize=sanitize) as harness:
        trial = Trial(harness, Policy(tolerances), lambda _diagnostic: None)
        trial.outcome.kernels = [trial.results[call.key]]
        trial.run((), lambda: _check(trial, call))
        trial.require_evidence()
        return trial.outcome


def _check(trial: Trial, call: SingleLaunch) -> None:
    memory = {Region(b.address, len(b.data), Memory.DEVICE): b.data for b in call.buffers}
    for key, buffer in call.variables.items():
        own = trial.agent.variables[key]
        region = Region(buffer.address, own.size, own.memory, 0, own.variable, own.is_const)
        memory[region] = buffer.data
    regions = Regions(memory)

    def view(address: int, size: int) -> memoryview:
        region = regions.at(address)
        assert region is not None
        return memory[region][address - region.start :][:size]

    shape = (call.grid, call.block, call.shared_bytes)
    foreign = Launch(trial.kernels[call.key], 1, *shape, call.arguments, regions)
    stage = Stage(trial.agent, foreign, lambda address, size: bytes(view(address, size)))
    trial.launch = stage.begin()
    trial.results[call.key].launches += 1
    check_launch(trial, trial.launch)
    for address, data in stage.download():
        if not (destination := view(address, len(data))).readonly:
            destination[:] = data
    stage.end()
    trial.agent.process.tell("exit")
    trial.agent.process.exit_status()
