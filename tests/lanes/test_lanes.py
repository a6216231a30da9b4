"""Builds and runs the C++ programs beside this file, which check the lanes against scalar code.

CXX picks the compiler.
"""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
INCLUDE = HERE.parents[1] / "runtime" / "include"

# No -fwrapv: the library must not need it. No contraction: the scalar side would differ.
FLAGS = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-ffp-contract=off", "-pthread"]
BACK_ENDS = {
    "native": ["-O2", "-march=native", "-fno-strict-aliasing", "-fno-math-errno"],
    "narrower": ["-O1", "-march=native", "-fno-strict-aliasing", "-DUNWARP_NO_AVX512"],
    "plain": ["-O0", "-DUNWARP_PLAIN_LANES"],
}
PRINTED = {"gangs": "0 0.0 text|1 0.5 text|first|second\n"}

CASES = [
    *(("native", 32, name) for name in ("arithmetic", "conversions", "memory", "warp", "gangs")),
    *(("plain", 16, name) for name in ("arithmetic", "conversions", "memory")),
    ("plain", 32, "warp"),
    ("native", 16, "gangs"),
    ("native", 16, "memory"),
    ("native", 32, "back_end"),
    ("narrower", 16, "back_end"),
]


def run(command: list[str]) -> str:
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def compile_with(*arguments: str) -> None:
    run([*shlex.split(os.environ.get("CXX", "c++")), *FLAGS, f"-I{INCLUDE}", *arguments])


@pytest.mark.parametrize(("back_end", "width", "name"), CASES)
def test_lanes_agree_with_scalar_code(back_end: str, width: int, name: str, tmp_path: Path) -> None:
    program, source = str(tmp_path / name), str(HERE / f"{name}.cpp")
    compile_with(*BACK_ENDS[back_end], f"-DLANES=lanes{width}", source, "-o", program)
    assert run([program]).startswith(PRINTED.get(name, "") + "PASS")


def test_names_do_not_clash_with_cuda_or_libc() -> None:
    for name in ("memory", "warp"):
        source = str(HERE / f"{name}.cpp")
        compile_with("-fsyntax-only", "-DLANES=lanes32", "-include", "unwarp/device.hpp", source)
