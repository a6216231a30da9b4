"""Lets a program run to its end, and stops it at each launch."""

from collections.abc import Callable

from unwarp.build.failures import no_main
from unwarp.check.agent import Side
from unwarp.check.buffers import Buffers
from unwarp.check.channel import Message
from unwarp.check.launches import Launch
from unwarp.check.outdated import outdated
from unwarp.check.trial import Trial
from unwarp.ir.interface import HEAP
from unwarp.ir.types import size_of
from unwarp.source.diagnostics import Diagnostic, Severity

AtLaunch = Callable[[Launch], int]  # Runs the launch one way or another, and gives its fault.


def follow(trial: Trial, at_launch: AtLaunch) -> int:
    """Gives the program's exit status."""
    agent = trial.agent
    agent.resume()
    while (event := agent.process.next_message()) is not None:
        if event["event"] == "no-main":
            raise no_main()
        if event["event"] == "launch":
            agent.note_allocations(event)
            trial.launch = _known_launch(trial, event)
            agent.resume(at_launch(trial.launch) if trial.launch else _run_unknown(trial))
            trial.launch = None
        elif event["kernel"] in trial.results:
            trial.results[event["kernel"]].launches += event["launches"]
    return agent.process.exit_status()


def require_success(trial: Trial, status: int) -> None:
    """A program that gave up early has had only part of its work checked."""
    if status != 0 and trial.outcome.passed:
        message = f"the program exited with status {status}"
        trial.add(Diagnostic("program-failed", message, "see what it printed"))


def hand_over(trial: Trial) -> int:
    """Runs this launch, and all later ones of its kernel, in the port alone."""
    trial.agent.stop_asking()
    return trial.agent.run(Side.PORT)


def hazard(trial: Trial, launch: Launch, buffers: Buffers, *, reads_matter: bool) -> str | None:
    """Why the launch may use memory that we know nothing of."""
    has_heap = any(kernel.side_effect == HEAP for kernel in trial.kernels.values())
    for stray in buffers.strays:
        is_suspect = (stray.is_parameter or has_heap) and (reads_matter or not stray.is_const)
        if is_suspect and trial.agent.is_mapped(stray.address):
            return f"'{stray.name}' points at memory that is not the device's"
    return None


def _known_launch(trial: Trial, event: Message) -> Launch | None:
    kernel = trial.kernels.get(event["kernel"])
    if kernel is None:
        if event["kernel"] is not None:
            trial.foreign_kernels.setdefault(event["kernel"])
        return None
    launch = trial.agent.launch_in(event, kernel)
    trial.results[kernel.key].launches += 1
    for parameter, argument in zip(kernel.parameters, launch.arguments, strict=True):
        if len(argument) != size_of(parameter.type):
            cause = f"its parameter '{parameter.name}' of '{kernel.name}' has another size"
            trial.blame(launch, outdated(cause, kernel.span), is_faulty=False)
            return None
    return launch


def _run_unknown(trial: Trial) -> int:
    if not trial.harness.is_sanitized:
        return hand_over(trial)
    message = "a kernel that takes a lambda and runs on fibers cannot be sanitized"
    remedy = "give it a named functor"
    trial.add(Diagnostic("not-checked", message, remedy, severity=Severity.WARNING))
    fault = trial.agent.run(Side.PORT)
    trial.agent.mark_all_written()
    return fault
