"""Writes the results as Markdown, a row at a time."""

from collections.abc import Iterable, Sequence

from .contest import OURS, Result, mean_ratio
from .machine import Limits, Overheads


def _line(cells: Iterable[str], widths: Iterable[int]) -> str:
    padded = (cell.ljust(width) for cell, width in zip(cells, widths, strict=True))
    return f"| {' | '.join(padded)} |"


def _rate(amount: int, seconds: float, limit: float | None) -> str:
    if amount / seconds < 5e7:  # It would print as zero.
        return ""
    share = f" ({amount / seconds / limit:.0%})" if limit else ""
    return f"{amount / seconds / 1e9:.1f}{share}"


class Table:
    def __init__(self, peers: Sequence[str], limits: Limits | None, *, has_speed_up: bool) -> None:
        self._contestants, self._limits = (OURS, *peers), limits
        self._widths = {
            "Kernel": 14,
            **{f"{name}, ms": len(name) + 4 for name in self._contestants},
            **({"Ratio": 8} if peers else {}),
            "GB/s": 11,
            "GFLOP/s": 11,
            **({"Speed-up": 8} if has_speed_up else {}),
            **({"Best peer's spelling": 20} if peers else {}),
        }

    def _row(self, cells: dict[str, str]) -> str:
        return _line((cells.get(title, "") for title in self._widths), self._widths.values())

    def heading(self) -> str:
        rule = self._row({title: "-" * width for title, width in self._widths.items()})
        return f"{_line(self._widths, self._widths.values())}\n{rule}"

    def row(self, result: Result) -> str:
        limits, ours = self._limits, result.median(OURS)
        peak = limits and limits.flops_per_second / (2 if result.is_double else 1)
        cells = {f"{name}, ms": f"{1e3 * result.median(name):.2f}" for name in result.seconds}
        cells["Kernel"] = result.name
        cells["GB/s"] = _rate(result.traffic, ours, limits and limits.bytes_per_second)
        cells["GFLOP/s"] = _rate(result.flops, ours, peak)
        if result.best_peer:
            cells["Ratio"] = f"{result.ratio:.2f}"
            cells["Best peer's spelling"] = result.spellings[result.best_peer]
        if result.speed_up:
            cells["Speed-up"] = f"{result.speed_up:.2f}"
        return self._row(cells)

    def failed_row(self, name: str) -> str:
        return self._row({"Kernel": name, f"{OURS}, ms": "failed"})

    def mean_row(self, results: Sequence[Result]) -> str:
        return self._row({"Kernel": "Geometric mean", "Ratio": f"**{mean_ratio(results):.2f}**"})


def machine_table(limits: Limits, overheads: Overheads) -> str:
    rows = {
        "Measurement": "Value",
        "---": "---",
        "Memory bandwidth": f"{limits.bytes_per_second / 1e9:.1f} GB/s",
        "Peak FMA rate in floats (half in doubles)": f"{limits.flops_per_second / 1e9:.0f} GFLOP/s",
        "Empty launch from C++, 1 block": f"{1e6 * overheads.one_block:.2f} µs",
        "Empty launch from C++, 16 blocks": f"{1e6 * overheads.sixteen_blocks:.2f} µs",
        "Porting and building a typical file": f"{overheads.build:.1f} s",
    }
    return "\n".join(f"| {title} | {value} |" for title, value in rows.items())
