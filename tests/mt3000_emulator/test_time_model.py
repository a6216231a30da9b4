"""The counters of kernels whose work is known, and the times that they give."""

import json
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

Run = Callable[..., subprocess.CompletedProcess[str]]
Count = Callable[..., dict[str, Any]]
ROOT = Path(__file__).parents[2]
COUNT, THREADS = 4096, 4  # As in cases.h.
COSTS = dict(
    re.findall(
        r"double (\w+) = ([\d.]+);", (ROOT / "runtime/mt3000/emulator/costs.hpp").read_text()
    )
)
# With these, time passes only for the costs that a test names.
FREE = (
    dict.fromkeys(COSTS, 0.0)
    | {"clock_ghz": 1, "ddr_burst_bytes": 8}
    | {name: 1e12 for name in COSTS if name.endswith("gbps")}
)


@pytest.fixture
def count(case: Run, tmp_path: Path) -> Count:
    def run(kernel: str, **costs: float) -> dict[str, Any]:
        path = tmp_path / "counters.json"
        settings = ",".join(f"{name}={value}" for name, value in (FREE | costs).items())
        result = case(kernel, UNWARP_COUNTERS=str(path), UNWARP_MT3000_COSTS=settings)
        assert (result.returncode, result.stderr) == (0, "")
        counters: dict[str, Any] = json.loads(path.read_text())["kernels"][0]
        return counters

    return run


def test_scalar_kernel_counts_its_accesses_and_arithmetic(count: Count) -> None:
    counters = count("scalar_saxpy")
    assert counters["direct_ddr_accesses"] == 3 * COUNT
    assert counters["scalar_float_operations"] == 2 * COUNT
    assert counters["vector_operations"] == counters["copies_in"] == 0


def test_vector_operators_count_as_vector_arithmetic(count: Count) -> None:
    counters = count("vector_saxpy")
    assert counters["direct_ddr_accesses"] == counters["scalar_float_operations"] == 0
    assert (counters["vector_operations"], counters["vector_lanes"]) == (2 * COUNT / 16, 2 * COUNT)
    assert (counters["vector_loads"], counters["vector_stores"]) == (2 * COUNT / 16, COUNT / 16)
    assert (counters["dma_ddr_bytes_read"], counters["dma_ddr_bytes_written"]) == (
        16 * COUNT,
        8 * COUNT,
    )
    assert counters["peak_am_bytes"] == 16 * COUNT / THREADS


@pytest.mark.parametrize(
    ("kernel", "costs", "nanoseconds", "bound"),
    [
        ("scalar_saxpy", {"ddr_access_ns": 10, "ddr_contention": 1}, 3 * COUNT * 10, "direct_ddr"),
        ("scalar_saxpy", {"float_cycles": 4, "clock_ghz": 2}, COUNT, "scalar"),
        ("divides_and_calls", {"division_cycles": 3, "math_cycles": 5}, 800, "scalar"),
        ("vector_saxpy", {"vector_cycles": 1, "am_cycles": 2}, 8 * COUNT / 64, "vector"),
        ("vector_saxpy", {"dma_start_ns": 100, "dma_gbps": 2}, 300 + 3 * COUNT, "dma"),
        ("vector_saxpy", {"dma_gbps": 2, "ddr_gbps": 1}, 24 * COUNT, "ddr_bandwidth"),
        ("vector_saxpy", {"launch_ns": 700}, 700, "launch"),
        ("sleeps_during_a_copy", {"dma_gbps": 2}, 30000, "synchronisation"),
        ("sleeps_during_a_copy", {"dma_gbps": 0.25}, 32 * COUNT, "dma"),
        ("sleeps_in_turns", {"barrier_ns": 500}, THREADS * 10500, "synchronisation"),
        # The cores queue for the lock once, and are out of each other's way from then on.
        ("sleeps_around_a_lock", {}, 110000 + (THREADS - 1) * 1000, "synchronisation"),
    ],
)
def test_modelled_time(
    count: Count, kernel: str, costs: dict[str, float], nanoseconds: float, bound: str
) -> None:
    counters = count(kernel, **costs)
    assert counters["modelled_seconds"] * 1e9 == pytest.approx(nanoseconds, rel=1e-3)
    assert counters["bound_by"] == bound


def test_table_totals_the_launches(case: Run) -> None:
    settings = ",".join(f"{name}={value}" for name, value in (FREE | {"launch_ns": 1e6}).items())
    table = case("each_cluster_has_its_gsm", UNWARP_COUNTERS="-", UNWARP_MT3000_COSTS=settings)
    assert re.search(r"All kernels\s+modelled seconds\s+0.004\s+bound by\s+launch\n", table.stderr)


@pytest.mark.parametrize(
    "setting", ["dma_speed=1", "lock_ns", "lock_ns=fast", "lock_ns=1x", "lock_ns=-1", "ddr_gbps=0"]
)
def test_bad_cost_is_refused(case: Run, setting: str) -> None:
    result = case("does_nothing", UNWARP_MT3000_COSTS=setting)
    assert result.returncode == 1
    assert re.search(rf"error\[bad-costs\].*'{setting.partition('=')[0]}", result.stderr)


def test_manual_gives_each_cost_and_its_default() -> None:
    manual = (ROOT / "docs/mt3000-emulator.md").read_text()
    assert dict(re.findall(r"^\| `(\w+)` \| ([\d.]+) \|", manual, re.MULTILINE)) == COSTS
