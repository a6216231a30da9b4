"""The runtime's reading of control groups, on files laid out as Linux shows them."""

import os
import subprocess
from pathlib import Path

import pytest

SOURCES = Path(__file__).resolve().parents[2] / "runtime" / "src"
MAIN = """
#include <cstdio>
#include "cpus.hpp"
int main(int, char** arguments) { std::printf("%u", unwarp::runtime::cpu_quota(arguments[1])); }
"""
NONE = 2**32 - 1
V2 = "30 23 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate"
V1 = "31 23 0:27 / /cg rw - cgroup cgroup rw,cpu,cpuacct"


def v1(folder: str, quota: int) -> dict[str, str]:
    return {f"{folder}/cpu.cfs_quota_us": str(quota), f"{folder}/cpu.cfs_period_us": "100000"}


# Mounts, the process's groups, the groups' files, and the quota.
LAYOUTS = {
    "container": (V2, "0::/", {"cg/cpu.max": "300000 100000"}, 3),
    "rounded up": (V2, "0::/", {"cg/cpu.max": "100001 50000"}, 3),
    "under one": (V2, "0::/", {"cg/cpu.max": "1000 100000"}, 1),
    "no quota": (V2, "0::/a", {"cg/a/cpu.max": "max 100000"}, NONE),
    "tightest ancestor": (
        V2,
        "0::/a/b:c/d",
        {"cg/a/cpu.max": "9 1", "cg/a/b:c/cpu.max": "4 1", "cg/a/b:c/d/cpu.max": "6 1"},
        4,
    ),
    "outside the namespace": (V2, "0::/../b", {"cg/cpu.max": "2 1"}, NONE),
    "v1": (V1, "5:cpuset:/x\n4:cpu,cpuacct:/a", v1("cg/x", 1) | v1("cg/a", 250000), 3),
    "v1 without quota": (V1, "4:cpu,cpuacct:/", v1("cg", -1), NONE),
    "v1 other controller": (V1.replace("cpu,", ""), "4:cpu:/", v1("cg", 1), NONE),
    "both versions": (
        V2.replace("/cg", "/unified") + "\n" + V1,
        "4:cpu,cpuacct:/a\n0::/b",
        v1("cg/a", 500000),
        5,
    ),
    "part mounted": (
        V1.replace("/ /cg", r"/pod\134x2d1 /c\040g"),
        r"4:cpu,cpuacct:/pod\x2d1/job",
        v1("c g", 800000) | v1("c g/job", 200000),
        2,
    ),
    "other part mounted": (V2.replace("/ /cg", "/a /cg"), "0::/ab", {"cg/cpu.max": "2 1"}, NONE),
    "nonsense": (f"x\n{V2}", "?\n0::/a", {"cg/cpu.max": "5 0", "cg/a/cpu.max": ""}, NONE),
}


@pytest.fixture(scope="module")
def reader(tmp_path_factory: pytest.TempPathFactory) -> Path:
    program = tmp_path_factory.mktemp("quota") / "reader"
    command = [os.environ.get("CXX", "c++"), "-std=c++17", f"-I{SOURCES}", f"{SOURCES}/cpus.cpp"]
    subprocess.run([*command, "-xc++", "-", "-o", program], input=MAIN, text=True, check=True)
    return program


@pytest.mark.parametrize("layout", LAYOUTS)
def test_quota(reader: Path, tmp_path: Path, layout: str) -> None:
    mounts, groups, files, quota = LAYOUTS[layout]
    for name, text in {"proc/self/mountinfo": mounts, "proc/self/cgroup": groups, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert int(subprocess.check_output([reader, tmp_path])) == quota


def test_no_quota_without_proc(reader: Path, tmp_path: Path) -> None:
    assert int(subprocess.check_output([reader, tmp_path])) == NONE
