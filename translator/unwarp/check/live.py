"""Checks or sanitizes each launch of a running program."""

from collections.abc import Callable, Sequence
from functools import partial

from unwarp.check.agent import Side
from unwarp.check.buffers import Buffers
from unwarp.check.following import follow, hand_over, hazard, require_success
from unwarp.check.judgement import Expectation
from unwarp.check.launches import Launch
from unwarp.check.results import Outcome
from unwarp.check.trial import ON_FIBERS, Trial


def check_program(
    trial: Trial, arguments: Sequence[str], after_launch: Callable[[Launch], None] | None = None
) -> Outcome:
    """The program goes on with the reference's results, so that one error does not spread."""

    def at_launch(launch: Launch) -> int:
        fault = check_launch(trial, launch)
        if after_launch is not None:
            after_launch(launch)
        return fault

    for result in trial.outcome.kernels:
        if not result.kernel.is_published:
            result.obstacles[ON_FIBERS] = None
    outcome = trial.run(arguments, lambda: require_success(trial, follow(trial, at_launch)))
    trial.require_evidence()
    return outcome


def run_program(trial: Trial, arguments: Sequence[str]) -> int:
    """Compares nothing. Gives the program's exit status, or 1 if a fault was found."""
    statuses: list[int] = []
    outcome = trial.run(arguments, lambda: statuses.append(follow(trial, partial(_run, trial))))
    return statuses[0] if outcome.passed else 1


def check_launch(trial: Trial, launch: Launch) -> int:
    result, kernel = trial.results[launch.kernel.key], launch.kernel
    limit = trial.policy.max_launches
    trial.keeps_expected = False
    if launch.on_fibers:
        result.obstacles[ON_FIBERS] = None
    # In a tree, a kernel on fibers may no longer be the source's text.
    if launch.on_fibers and trial.harness.tree is None:
        return run_original(trial, launch)  # Only the reference has lockstep, and finds deadlocks.
    if launch.on_fibers and kernel.side_effect is not None:
        return _run(trial, launch)
    if kernel.side_effect is not None:
        result.obstacles[f"it uses {kernel.side_effect}, so a launch cannot be repeated"] = None
    elif result.failure is not None:
        return run_original(trial, launch)
    elif limit is None or launch.number <= limit:
        buffers = Buffers(launch, trial.agent.read)
        if (why := hazard(trial, launch, buffers, reads_matter=False)) is None:
            return _compare(trial, launch, buffers)
        result.obstacles[why] = None
        side = Side.REFERENCE if trial.harness.is_sanitized else Side.PORT
        return trial.agent.run(side)
    return _run(trial, launch)


def _compare(trial: Trial, launch: Launch, buffers: Buffers) -> int:
    trial.watch(launch, buffers)
    fault, doubt = trial.run_reference()
    if trial.results[launch.kernel.key].failure is not None:  # The sanitizer has found something.
        return fault
    if fault and doubt is None:
        trial.note_fault(launch)
        return fault
    expectation = Expectation(trial.agent.keep(), doubt, is_independent=not launch.on_fibers)
    return trial.judge(launch, buffers, expectation)


def _run(trial: Trial, launch: Launch) -> int:
    """Only the reference is sanitized, so then it has to see every launch."""
    return run_original(trial, launch) if trial.harness.is_sanitized else hand_over(trial)


def run_original(trial: Trial, launch: Launch) -> int:
    trial.watch(launch, Buffers(launch, trial.agent.read))
    fault, doubt = trial.run_reference()
    if doubt is None or launch.on_fibers or launch.kernel.side_effect is not None:
        return fault
    return trial.agent.run(Side.PORT, muted=True)
