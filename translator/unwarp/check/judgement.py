"""Decides whether the port wrote what was expected of one launch."""

from collections.abc import Callable
from dataclasses import dataclass

from unwarp.check.agent import Agent, Side
from unwarp.check.comparison import Comparison, Difference, Part
from unwarp.check.launches import Launch, Region
from unwarp.check.mismatches import Failure, lone_fault, stray_write, wrong_values
from unwarp.check.results import KernelResult

_OTHER_ORDERS = (1, 2, 3)
_SPREAD_FACTOR = 4  # A few orders show only part of the spread that all of them have.
_WIDEST_SPREAD = 0.01  # Beyond this, values have changed places, and were not just rounded.

Differences = dict[Part, Difference]


@dataclass(frozen=True, slots=True)
class Expectation:
    """The agent has kept the expected memory. This is what else there is to know of it."""

    changed: list[Region]
    doubt: str | None  # Why it may itself be wrong.
    # For measuring the reference's spread around its own result, when that is not what was kept.
    keep_reference: Callable[[], bool] = lambda: True
    keep_again: Callable[[], object] = lambda: None
    is_independent: bool = True  # If not, a difference is an error, but agreement is no evidence.


class Judgement:
    """`load_unfused` makes that build ready to run, and is false if there is none."""

    def __init__(
        self,
        agent: Agent,
        launch: Launch,
        comparison: Comparison,
        result: KernelResult,
        load_unfused: Callable[[], bool],
    ) -> None:
        self._agent, self._launch, self._comparison = agent, launch, comparison
        self._result, self._load_unfused = result, load_unfused
        self._spread: Differences = {}

    def judge(self, expectation: Expectation) -> bool:
        """Adds to the kernel's result. False if the expectation was in doubt, and was not met."""
        result = self._result
        result.tried += 1
        if self._agent.run(Side.PORT, muted=True):
            return self._fail(expectation, lone_fault(self._agent.process.muted_text))
        found = self._comparison.differences()
        # A port can match an order-dependent result by luck, so the first launch is tried too.
        if self._failing(found) or result.tried == 1 or result.order_dependent:
            self._measure_spread(expectation, thoroughly=bool(self._failing(found)))
        if failing := self._failing(found):
            unfused = self._without_fusing(failing)
            if unfused is None:
                return self._fail(expectation, wrong_values(self._launch, failing))
            for part in failing:
                remark = (
                    f"fused multiply-add or the vector maths functions change '{part.name}'; "
                    "it agrees when built without them"
                )
                result.remarks[remark] = None
            found = unfused
        if failure := self._hidden_by_fusing(found) or self._stray_write():
            return self._fail(expectation, failure)
        self._note_error(found)
        if expectation.is_independent:
            self._weigh_evidence(expectation)
        return True

    def _failing(self, found: Differences) -> Differences:
        return {part: d for part, d in found.items() if d.failing and self._is_wrong(part, d)}

    def _is_wrong(self, part: Part, difference: Difference) -> bool:
        spread = self._spread.get(part)
        if spread is None or self._comparison.is_skipped(part):
            return not self._comparison.is_skipped(part)
        if difference.has_unmatched_nan and not spread.has_unmatched_nan:
            return True
        allowed = difference.allowed + _SPREAD_FACTOR * spread.worst
        return self._is_checked(part) and difference.worst_beyond_absolute > allowed

    def _is_checked(self, part: Part) -> bool:
        spread = self._spread[part].worst if part in self._spread else 0
        return spread <= _WIDEST_SPREAD and not self._comparison.is_skipped(part)

    def _measure_spread(self, expectation: Expectation, *, thoroughly: bool) -> None:
        for order in _OTHER_ORDERS if expectation.keep_reference() else ():
            if self._agent.run(Side.REFERENCE, order=order, muted=True) == 0:
                for part, moved in self._comparison.differences().items():
                    if moved.worst > self._spread.get(part, Difference()).worst:
                        self._spread[part] = moved
            if not thoroughly:
                break
        expectation.keep_again()
        known = self._result.order_dependent
        for part in self._spread:
            known[part.name] = known.get(part.name, True) and self._is_checked(part)

    def _without_fusing(self, failing: Differences) -> Differences | None:
        """The unfused port's differences, if rounding is all that is wrong with the port."""
        unfused = self._unfused_differences()
        if unfused is None or self._failing(unfused):
            return None
        # A port that is wrong only now and then may just have been lucky.
        self._agent.run(Side.PORT, muted=True)
        again = self._comparison.differences()
        repeats = all(part in self._spread or again.get(part) == d for part, d in failing.items())
        return unfused if repeats else None

    def _hidden_by_fusing(self, found: Differences) -> Failure | None:
        """Large neighbours excuse a small value, unless it is still wrong once they are exact."""
        excused = [p for p, d in found.items() if d.is_excused and p not in self._spread]
        unfused = self._failing(self._unfused_differences() or {}) if excused else {}
        wrong = {p: d for p, d in unfused.items() if p in excused and not d.has_rounding}
        return wrong_values(self._launch, wrong) if wrong else None

    def _unfused_differences(self) -> Differences | None:
        if self._launch.on_fibers or not self._load_unfused():
            return None
        return None if self._agent.run(Side.UNFUSED, muted=True) else self._comparison.differences()

    def _stray_write(self) -> Failure | None:
        """Comparing values misses a stray zero, and whatever lies beside a buffer that moves."""
        strays = self._agent.stray_writes(Side.PORT)
        original = self._agent.stray_writes(Side.REFERENCE) if strays else {}
        for (region, is_after), address in strays.items():
            part, place = self._comparison.stray_write(region, address)
            if (region, is_after) in original:
                remark = f"both write outside '{part.buffer.name}'; --sanitize tells where"
                self._result.remarks[remark] = None
            elif not self._comparison.is_skipped(part):
                return stray_write(self._launch, part, place)
        return None

    def _note_error(self, found: Differences) -> None:
        errors = [d.worst for part, d in found.items() if self._is_checked(part)]
        self._result.worst_error = max([self._result.worst_error, *errors])

    def _weigh_evidence(self, expectation: Expectation) -> None:
        """Agreement counts only if the launch wrote something that could have been wrong."""
        result = self._result
        if result.checked and not self._spread:
            result.checked += 1
            return
        writes = self._comparison.writes(expectation.changed)
        for part, written in writes.items():
            if self._comparison.is_skipped(part):
                result.remarks[f"'{part.name}' was skipped, as --tolerance asks"] = None
            elif written.nans:
                result.remarks[f"both wrote NaN to '{part.name}'"] = None
        if any(w.values > w.nans and self._is_checked(part) for part, w in writes.items()):
            result.checked += 1
            result.obstacles.pop("it changed no memory", None)
        elif not result.checked:
            why = "it wrote nothing that can be compared" if writes else "it changed no memory"
            result.obstacles[why] = None

    def _fail(self, expectation: Expectation, failure: Failure) -> bool:
        result = self._result
        if expectation.doubt is not None:
            result.obstacles[expectation.doubt] = None
            return False
        result.failure = failure.diagnostic(self._launch, result.source_of_truth)
        result.mismatch = failure.mismatch
        result.worst_error = max(result.worst_error, failure.error)
        result.checked += 1
        return True
