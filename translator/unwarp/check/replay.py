"""Checks a port against the launches in a recording. None of the program's host code runs."""

from dataclasses import replace

from unwarp.check.agent import Version
from unwarp.check.buffers import Buffers, Read
from unwarp.check.judgement import Expectation
from unwarp.check.launches import Launch, Memory, Region, Regions
from unwarp.check.recording import Recording, SavedLaunch, SavedRegion
from unwarp.check.results import Evidence, Outcome
from unwarp.check.staging import Stage
from unwarp.check.trial import ON_FIBERS, Trial
from unwarp.ir.types import size_of
from unwarp.source.diagnostics import Diagnostic
from unwarp.source.rendering import display_path


def evidence_of(recording: Recording) -> Evidence:
    return Evidence.GPU_RECORDING if recording.source == "gpu" else Evidence.REFERENCE_RECORDING


def replay(trial: Trial, recording: Recording) -> Outcome:
    def body() -> None:
        for saved in recording.launches:
            if cause := _misfit(trial, saved):
                message = f"'{display_path(recording.path)}' is not of this source: {cause}"
                trial.add(Diagnostic("recording-outdated", message, "record the program again"))
            elif saved.kernel in trial.agent.process.start["kernels"]:
                _replay_launch(trial, recording, saved)

    outcome = trial.run((), body)
    for result in outcome.kernels:
        if not result.launches:
            result.obstacles["the recording has no launch of it"] = None
    trial.require_evidence()
    return outcome


def _misfit(trial: Trial, saved: SavedLaunch) -> str | None:
    kernel = trial.kernels.get(saved.kernel)
    if kernel is None:
        return f"the source has no kernel {saved.kernel}"
    if [size_of(p.type) for p in kernel.parameters] != list(map(len, saved.arguments)):
        return f"the parameters of '{kernel.name}' have other sizes"
    for region in saved.regions:
        own = trial.agent.variables.get(region.variable or "")
        if own is not None and own.size != region.size:
            return f"the variable '{region.variable}' has another size"
    return None


def _replay_launch(trial: Trial, recording: Recording, saved: SavedLaunch) -> None:
    agent, kernel = trial.agent, trial.kernels[saved.kernel]
    result, limit = trial.results[kernel.key], trial.policy.max_launches
    result.launches += 1
    if result.failure is not None or (limit is not None and result.launches > limit):
        return
    contents = {_region(trial, region): region for region in saved.regions}
    regions = Regions(contents)

    def reader(*, after: bool) -> Read:
        def read(address: int, size: int) -> bytes:
            region = regions.at(address)
            assert region is not None
            chunks = contents[region].after if after else contents[region].before
            return recording.read(chunks, address - region.start, size)

        return read

    def keep_recorded() -> list[Region]:
        agent.restore(Version.BEFORE)
        stage.upload(reader(after=True))
        return agent.keep()

    def keep_reference() -> bool:
        if kernel.side_effect is not None or trial.run_reference(muted=True)[0]:
            return False
        agent.keep()
        return True

    shape = (saved.grid, saved.block, saved.shared_bytes)
    foreign = Launch(kernel, saved.number, *shape, saved.arguments, regions)
    stage = Stage(agent, foreign, reader(after=False))
    trial.launch = launch = stage.begin()
    buffers = Buffers(launch, agent.read)
    trial.watch(launch, buffers)
    if trial.harness.is_sanitized:
        trial.run_reference(muted=True)
    is_independent = recording.source == "gpu" or not launch.on_fibers
    if not is_independent:
        result.obstacles[ON_FIBERS] = None
    if result.failure is None:
        expected = Expectation(keep_recorded(), None, keep_reference, keep_recorded, is_independent)
        trial.judge(launch, buffers, expected)
    stage.end()
    trial.launch = None


def _region(trial: Trial, saved: SavedRegion) -> Region:
    """A variable that the source no longer has is only memory."""
    if own := trial.agent.variables.get(saved.variable or ""):
        return replace(own, start=saved.address)
    return Region(saved.address, saved.size, Memory.DEVICE, saved.margin)
