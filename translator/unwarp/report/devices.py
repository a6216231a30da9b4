"""What the report knows of the accelerators: their limits, and what ports assume of them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from unwarp.build.platforms import PLATFORMS
from unwarp.build.runtime_files import runtime_folder

_ASSUMPTION = re.compile(r"^(?://|/\*) \d+\. (.*(?:\n(?://)? {3,}\S.*)*)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Roof:
    """Rates for each second, with all cores busy. docs/report.md says where each comes from."""

    cycles: float  # Summed over the cores.
    lanes: int  # Floats in a vector.
    cycles_of_operation: float
    bytes: float

    @property
    def scalar_operations(self) -> float:
        return self.cycles / self.cycles_of_operation

    @property
    def vector_operations(self) -> float:
        return self.scalar_operations * self.lanes


_XPU_CLOCK = 1.28e9
_XPU_COPY_CYCLES, _XPU_CORE_BYTES_EACH_CYCLE = 128, 4  # As in runtime/xpu/src/device.cpp.
ROOFS = {
    "xpu2": Roof(8 * 64 * _XPU_CLOCK, 16, 1, 512e9),
    "xpu3": Roof(12 * 64 * _XPU_CLOCK, 16, 1, 512e9),
    "mt3000": Roof(24 * 1.2e9, 32, 2, 41e9),
}


def float_operations(counters: Mapping[str, float]) -> float:
    return counters["scalar_float_operations"] + counters["vector_lanes"]


def bytes_copied(counters: Mapping[str, float]) -> float:
    return counters["bytes_in"] + counters["bytes_out"]


def least_time(target: str, counters: Mapping[str, float]) -> tuple[float, str]:
    """For an emulator that models no time: that of the busiest resource, and its name."""

    def total(prefix: str, *keys: str) -> float:
        return sum(counters[f"{prefix}_{key}"] for key in keys)

    roof, moved = ROOFS[target], bytes_copied(counters)
    starts = total("copies", "in", "out") * _XPU_COPY_CYCLES
    scalar = total("scalar", "float_operations", "integer_operations", "loads", "stores")
    times = {
        "bandwidth": moved / roof.bytes,
        "copies": (starts + moved / _XPU_CORE_BYTES_EACH_CYCLE) / roof.cycles,
        "scalar": scalar / roof.cycles,
        "vector": total("vector", "operations", "loads", "stores") / roof.cycles,
    }
    busiest = max(times, key=times.__getitem__)
    return times[busiest], busiest


def assumptions(target: str) -> list[str]:
    """The numbered comments of the header that holds what no public source confirms."""
    folders = (runtime_folder() / name for name in PLATFORMS[target].include_dirs)
    headers = (header for folder in folders for header in folder.glob("unwarp/*/assumptions.h*"))
    return [
        " ".join(text.replace("*/", "").replace("//", "").split())
        for header in headers
        for text in _ASSUMPTION.findall(header.read_text(encoding="utf-8"))
    ]
