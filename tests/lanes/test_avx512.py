"""The AVX-512 back end, on machines that lack it."""

import os
import platform
import shlex
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
COMPILER = shlex.split(os.environ.get("CXX", "c++"))
FLAGS = ["-std=c++17", "-Wall", "-Wextra", "-Werror", f"-I{HERE.parents[1] / 'runtime/include'}"]


def run(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def has_simde() -> bool:
    command = [*COMPILER, "-E", "-x", "c++", "-include", "simde/simde-arch.h", os.devnull]
    return subprocess.run(command, capture_output=True).returncode == 0


def test_emulated_lanes_agree_with_scalar_code(tmp_path: Path) -> None:
    if not has_simde():
        pytest.skip("needs SIMDe")
    program = tmp_path / "back_end"
    emulation = ["-O0", "-Wno-psabi", "-include", HERE / "emulated_avx512.hpp"]
    run(*COMPILER, *FLAGS, *emulation, "-DLANES=lanes32", HERE / "back_end.cpp", "-o", program)
    assert run(program).startswith("PASS")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs a compiler for x86-64")
@pytest.mark.parametrize("is_allowed", [True, False])
def test_real_instructions_compile_unless_turned_off(is_allowed: bool) -> None:
    target = ["-O1", "-march=skylake-avx512", *([] if is_allowed else ["-DUNWARP_NO_AVX512"])]
    assembly = run(
        *COMPILER, *FLAGS, *target, "-DLANES=lanes16", "-S", HERE / "back_end.cpp", "-o-"
    )
    assert ("vpexpandd" in assembly) == is_allowed
