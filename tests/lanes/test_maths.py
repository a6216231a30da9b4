"""The vector forms of the device functions: their error bounds, and their exact results."""

import os
import platform
import shlex
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RUNTIME = HERE.parents[1] / "runtime"

FLAGS = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-fno-math-errno", "-fno-trapping-math"]
NATIVE = ["-O2", "-march=native", "-ffp-contract=fast", "-DLANES=lanes32"]
BUILDS = {
    "native": NATIVE,
    "without-fma": ["-O1", "-march=x86-64", "-DLANES=lanes16"],
    "libm": [*NATIVE, "-O0", "-DUNWARP_LIBM_MATH"],
    "plain": ["-O0", "-DUNWARP_PLAIN_LANES", "-DLANES=lanes16"],
}
CASES = [
    *(("maths", build) for build in ("native", "without-fma")),
    *(("intrinsics", build) for build in ("native", "libm", "plain")),
]


@pytest.mark.parametrize(("name", "build"), CASES)
def test_functions_keep_their_promises(name: str, build: str, tmp_path: Path) -> None:
    if build == "without-fma" and platform.machine() != "x86_64":
        pytest.skip("only x86 has machines without FMA")
    program = tmp_path / name
    sources = [HERE / f"{name}.cpp"]
    if name == "maths":
        sources.append(RUNTIME / "src" / "special_functions.cpp")
    compiler = shlex.split(os.environ.get("CXX", "c++"))
    options = [*FLAGS, *BUILDS[build], f"-I{RUNTIME / 'include'}", "-o", program]
    for command in ([*compiler, *options, *sources], [program]):
        result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.splitlines()[-1].startswith("PASS")
