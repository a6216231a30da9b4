"""Lays out a roofline plot for each accelerator."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, floor, log10

from unwarp.report.devices import ROOFS, Roof, bytes_copied, float_operations
from unwarp.report.model import Kernel, Report

WIDTH, HEIGHT = 420, 250
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, WIDTH - 12, 20, HEIGHT - 38
_GIGA = 1e9


@dataclass(frozen=True, slots=True)
class Point:
    number: int  # The kernel's.
    name: str
    intensity: float
    rate: float  # Operations each second.
    has_run: bool  # Otherwise the rate is only the most that its intensity allows.


class _Scale:
    """Logarithmic, over whole decades."""

    def __init__(self, values: list[float], start: int, end: int) -> None:
        self._lowest, self._highest = floor(log10(min(values))), ceil(log10(max(values)))
        self.start, self.end = start, end

    def at(self, value: float) -> float:
        share = (log10(value) - self._lowest) / (self._highest - self._lowest)
        return round(self.start + share * (self.end - self.start), 1)

    @property
    def decades(self) -> list[float]:
        return [10.0**power for power in range(self._lowest, self._highest + 1)]

    def ticks(self, unit: float = 1) -> list[tuple[float, str]]:
        labelled = self.decades[:: 1 + len(self.decades) // 9]
        return [(self.at(value), f"{value / unit:g}") for value in labelled]


class Plot:
    def __init__(self, target: str, points: list[Point]) -> None:
        self.target, self.points = target, points
        self._roof = roof = ROOFS[target]
        self.x = _Scale([0.01, 100, *(point.intensity for point in points)], _LEFT, _RIGHT)
        rates = [self.x.decades[0] * roof.bytes, roof.vector_operations]
        self.y = _Scale([*rates, *(point.rate for point in points)], _BOTTOM, _TOP)

    @property
    def y_ticks(self) -> list[tuple[float, str]]:
        return self.y.ticks(_GIGA)

    @property
    def roofs(self) -> Iterator[tuple[str, str, float]]:
        """Each one's name, its line, and the height of its flat part."""
        roof, first = self._roof, self.x.decades[0]
        for name, peak in (("vector", roof.vector_operations), ("scalar", roof.scalar_operations)):
            height = self.y.at(peak)
            foot = f"{self.x.start},{self.y.at(min(first * roof.bytes, peak))}"
            ridge = self.x.at(max(peak / roof.bytes, first))
            yield name, f"{foot} {ridge},{height} {self.x.end},{height}", height


def plots(report: Report) -> list[Plot]:
    kernels = [kernel for _, kernel in report.kernels()]
    return [
        Plot(target, [p for n, k in enumerate(kernels) if (p := _point(n, k, target, roof))])
        for target in report.targets
        if (roof := ROOFS.get(target))
    ]


def _point(number: int, kernel: Kernel, target: str, roof: Roof) -> Point | None:
    porting = kernel.targets.get(target)
    if porting is None:
        return None
    if profile := porting.profile:
        operations, moved = float_operations(profile.counters), bytes_copied(profile.counters)
        if not (operations and moved and profile.seconds):
            return None
        return Point(number, kernel.name, operations / moved, operations / profile.seconds, True)
    if kernel.intensity is None or porting.description is None:
        return None
    share = porting.description.vector_share
    peak = 1 / (share / roof.vector_operations + (1 - share) / roof.scalar_operations)
    rate = min(kernel.intensity * roof.bytes, peak)
    return Point(number, kernel.name, kernel.intensity, rate, False)
