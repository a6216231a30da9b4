"""One run of a program under observation, and all that is found in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from unwarp.check.agent import Agent, Side, Version
from unwarp.check.buffers import Buffers
from unwarp.check.channel import Message
from unwarp.check.comparison import Comparison
from unwarp.check.endings import Cause, StoppedError, exited
from unwarp.check.findings import diagnose, identify
from unwarp.check.harness import Harness
from unwarp.check.judgement import Expectation, Judgement
from unwarp.check.launches import Launch, Memory, Region
from unwarp.check.outdated import missing_kernels, outdated_parts
from unwarp.check.process import Process
from unwarp.check.results import Evidence, KernelResult, Outcome
from unwarp.check.symbols import Symbols
from unwarp.check.tolerances import Tolerances
from unwarp.ir.interface import Signature
from unwarp.source.diagnostics import Diagnostic, Severity

ON_FIBERS = "it runs on fibers, from the same text as the reference"


@dataclass(frozen=True, slots=True)
class Policy:
    """What the user has asked of a run."""

    tolerances: Tolerances = field(default_factory=Tolerances)
    max_launches: int | None = None  # For each kernel.
    timeout: float | None = None
    is_silent: bool = False  # The program gets no input, and its output is dropped.


class Trial:
    """`show` is given each diagnostic as soon as it is found."""

    def __init__(
        self,
        harness: Harness,
        policy: Policy,
        show: Callable[[Diagnostic], None],
        evidence: Evidence = Evidence.REFERENCE,
    ) -> None:
        self.harness, self.policy, self._show = harness, policy, show
        self.kernels = {kernel.key: kernel for kernel in harness.interface.kernels}
        self.results = {
            key: KernelResult(kernel, harness.target, evidence)
            for key, kernel in self.kernels.items()
        }
        self.outcome = Outcome(list(self.results.values()))
        self.launch: Launch | None = None  # The one under way.
        self.foreign_kernels: dict[str, None] = {}  # Launched by a tree, and not the source's.
        self.keeps_expected = False  # Whether the launch last judged left the expected memory.
        self._symbols = Symbols(harness.executable, harness.user_files)
        self._doubt: str | None = None
        self._findings: dict[object, Diagnostic] = {}
        self._has_unfused = self._is_judging = False

    def run(self, arguments: Sequence[str], body: Callable[[], None]) -> Outcome:
        """Starts the program, and leaves it to `body` while it stands before its constructors."""
        command: list[str | Path] = [self.harness.executable, *arguments]
        process = Process(
            command, self.kernels, self._symbols, self.policy.timeout, self.policy.is_silent
        )
        process.on_report = self._take_report
        try:
            with process:
                self.agent = Agent(process, self.harness.interface)
                self._load_reference()
                body()
        except StoppedError as stop:
            self._note_stop(stop, process)
        return self.outcome

    def add(self, diagnostic: Diagnostic) -> None:
        if diagnostic not in self.outcome.diagnostics:
            self.outcome.diagnostics.append(diagnostic)
            self._show(diagnostic)

    def blame(self, launch: Launch, diagnostic: Diagnostic, *, is_faulty: bool) -> None:
        """An error fails the kernel: its original if `is_faulty`, and else its port."""
        self.add(diagnostic)
        self._fail(launch.kernel, diagnostic, is_faulty=is_faulty)

    def _fail(self, kernel: Signature, diagnostic: Diagnostic, *, is_faulty: bool) -> None:
        result = self.results[kernel.key]
        if diagnostic.severity is Severity.ERROR and result.failure is None:
            result.failure, result.is_faulty = diagnostic, is_faulty

    def note_fault(self, launch: Launch) -> None:
        message = f"launch {launch.number} of '{launch.kernel.name}' faulted, as it was written"
        remedy = "look for a failed assertion or a trap, and correct the kernel or its arguments"
        diagnostic = Diagnostic("device-fault", message, remedy, launch.kernel.span)
        self.blame(launch, diagnostic, is_faulty=True)

    def watch(self, launch: Launch, buffers: Buffers) -> None:
        """What other host threads may be using is left alone, unless the launch reaches it."""

        def is_watched(region: Region) -> bool:
            is_shared = launch.has_other_threads and region.memory is Memory.MANAGED
            return buffers.is_reached(region) or not (is_shared or region.is_on_host)

        self.agent.watch([r for r in launch.regions if not r.is_const and is_watched(r)])

    def run_reference(self, *, muted: bool = False) -> tuple[int, str | None]:
        """Gives its fault, and a reason if its result may not be a GPU's."""
        self._doubt = None
        fault = self.agent.run(Side.REFERENCE, muted=muted)
        return fault, self._doubt

    def judge(self, launch: Launch, buffers: Buffers, expectation: Expectation) -> int:
        """Leaves the expected memory, or the port's if that is in doubt. Gives the fault."""
        result = self.results[launch.kernel.key]
        comparison = Comparison(self.agent, launch, buffers, self.policy.tolerances)
        judgement = Judgement(self.agent, launch, comparison, result, self._load_unfused)
        self._is_judging = expectation.doubt is None
        self.keeps_expected = judgement.judge(expectation)
        self._is_judging = False
        if not self.keeps_expected:
            return self.agent.run(Side.PORT, muted=True)
        if result.failure is not None:
            self.add(result.failure)
        elif not all(result.order_dependent.values()) and not self.harness.is_sanitized:
            # Either result is legal, but a racy program may count on the port's order.
            self.keeps_expected = False
            return self.agent.run(Side.PORT, muted=True)
        self.agent.restore(Version.EXPECTED)
        return 0

    def require_evidence(self) -> None:
        if self.outcome.passed and not any(result.checked for result in self.outcome.kernels):
            remedy = "run the program so that it launches a ported kernel that writes to memory"
            self.add(Diagnostic("nothing-checked", "no launch could be compared", remedy))

    def _load_reference(self) -> None:
        if self.harness.reference is not None:
            changed = self.agent.load(Side.REFERENCE, self.harness.reference)
            for diagnostic in outdated_parts(self.harness, self.agent, changed):
                self.add(diagnostic)
            for kernel in missing_kernels(self.harness, self.agent):
                self.results[kernel.key].obstacles["the tree lacks it"] = None

    def _load_unfused(self) -> bool:
        if self.harness.build_unfused is not None and not self._has_unfused:
            with self.agent.process.off_the_clock():
                self.agent.load(Side.UNFUSED, self.harness.build_unfused())
            self._has_unfused = True
        return self._has_unfused

    def _take_report(self, report: Message) -> None:
        assert self.launch is not None
        if report["code"] != "undefined":
            found = diagnose(report, self.launch, self._symbols)
            first = self._findings.setdefault(identify(report, self._symbols), found)
            self.blame(self.launch, first, is_faulty=True)
        elif self._doubt is None:
            place = f"{Path(report['file']).name}:{report['line']}"
            self._doubt = f"the reference cannot reproduce {report['operation']}, at {place}"

    def _note_stop(self, stop: StoppedError, process: Process) -> None:
        kernel = self.launch.kernel if self.launch else None
        in_port = kernel is not None and self.agent.running in (Side.PORT, Side.UNFUSED)
        if stop.where is not None:
            kernel, in_port = stop.where.kernel, stop.where.in_port
        elif kernel is not None and self.agent.running is None:
            kernel = None  # No kernel was running, so it was another host thread's doing.
        diagnostic = stop.diagnostic
        if diagnostic is None:
            if kernel is not None and self.results[kernel.key].failure is not None:
                return  # The reference has reported why it ends the program.
            diagnostic = exited(process.exit_status(), kernel, process.muted_text, in_port=in_port)
        self.add(diagnostic)
        if kernel is None or self.results[kernel.key].failure is not None:
            return
        self._fail(kernel, diagnostic, is_faulty=not in_port or kernel.on_fibers)
        # A port is to blame only where its original has come through, and for time nobody is.
        is_unproven = in_port and not kernel.on_fibers and not self._is_judging
        self.results[kernel.key].is_stopped = is_unproven or diagnostic.code == Cause.TIMEOUT.value
