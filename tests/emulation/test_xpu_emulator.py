"""Builds the cases under xpu/ into one program for each generation, and runs them one by one."""

import json
import os
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pytest

from unwarp.build.cache import Cache
from unwarp.build.compilers import find_cxx
from unwarp.build.emulation import emulated_flags
from unwarp.build.runtime_library import build_emulator

ROOT = Path(__file__).resolve().parents[2]
SOURCES = Path(__file__).parent / "xpu"
INCLUDES = [f"-I{ROOT / 'runtime' / part}" for part in ("include", "emulation/include", "xpu/sdk")]
CASE = re.compile(r"^(KERNEL|CASE)\((\w+)")

Result = subprocess.CompletedProcess[str]
Runner = Callable[..., Result]


@dataclass(frozen=True)
class Wrong:
    name: str
    is_kernel: bool
    line: int
    severity: str
    code: str
    says: str

    def __str__(self) -> str:
        return self.name


def wrong_cases() -> list[Wrong]:
    """Cases and markers come in the same order."""
    lines = (SOURCES / "wrong.cpp").read_text().splitlines()
    names = [(found[2], found[1] == "KERNEL") for line in lines if (found := CASE.match(line))]
    markers = [
        (number, *found.groups())
        for number, line in enumerate(lines, 1)
        if (found := re.search(r"; +// (\w+) ([a-z-]+): (.*)", line))
    ]
    return [Wrong(*name, *marker) for name, marker in zip(names, markers, strict=True)]


def cases_in(*files: str) -> list[str]:
    text = "".join((SOURCES / file).read_text() for file in files)
    typed = [f"arithmetic_of_{name}" for name in re.findall(r"^CHECK_TYPE\((\w+)", text, re.M)]
    return [found[2] for line in text.splitlines() if (found := CASE.match(line))] + typed


WRONG = wrong_cases()


def build(generation: int, folder: Path, cache: Cache) -> Path:
    compiler = find_cxx()
    is_clang = "__clang__" in compiler.run("-dM", "-E", "-x", "c++", os.devnull)[1]
    flags = ["-std=c++17", f"-DUNWARP_XPU={generation}", *INCLUDES, *emulated_flags(is_clang)]
    # The intrinsics are the same in both generations, and slow to compile.
    sources = [p for p in SOURCES.glob("*.cpp") if generation == 2 or p.stem != "intrinsics"]
    objects = [folder / f"{source.stem}.o" for source in sources]
    for source, output in zip(sources, objects, strict=True):
        compiled, messages = compiler.run(*flags, "-Wall", "-Werror", "-c", source, "-o", output)
        assert compiled, messages
    libraries = build_emulator(cache, compiler, f"xpu{generation}", lambda _: None)
    linked, messages = compiler.run(*objects, *libraries, "-pthread", "-o", folder / "cases")
    assert linked, messages
    return folder / "cases"


@pytest.fixture(scope="session")
def run(tmp_path_factory: pytest.TempPathFactory, cache_dir: Path) -> Runner:
    """Runs a case on XPU2, unless its name begins with `xpu3`."""
    programs = {n: build(n, tmp_path_factory.mktemp(f"xpu{n}"), Cache(cache_dir)) for n in (2, 3)}

    def run(name: str, *words: str, generation: int = 2, **env: str) -> Result:
        if name.startswith("x86") and os.uname().machine != "x86_64":
            pytest.skip("only x86 traps")
        return subprocess.run(
            [programs[3 if name.startswith("xpu3") else generation], name, *words],
            env={**os.environ, "UNWARP_THREADS": "3", **env},
            cwd=SOURCES,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )

    return run


def assert_reported(result: Result, case: Wrong, label: str, status: int) -> None:
    heading = rf"wrong\.cpp:{case.line}:\d+: {label}\[{case.code}\]: "
    assert re.match(heading, result.stderr), result.stderr
    # The excerpt holds the marker itself.
    message = re.sub(r"^ *\d* \|.*\n", "", result.stderr, flags=re.M)
    assert case.says in message
    assert message.count("remedy: ") == 1
    assert not case.is_kernel or f"in kernel '{case.name}', cluster " in message
    assert result.returncode == status


@pytest.mark.parametrize("case", WRONG, ids=str)
def test_wrong_case(run: Runner, case: Wrong) -> None:
    if case.severity in ("strict", "lenient"):
        assert_reported(run(case.name), case, "warning", 0)
    else:
        assert_reported(run(case.name), case, "error", 3 if case.severity == "capacity" else 1)
    if case.severity == "strict":
        assert_reported(run(case.name, "strict"), case, "error", 1)


@pytest.mark.parametrize("name", cases_in("right.cpp", "intrinsics.cpp", "host.cpp"))
def test_right_case(run: Runner, name: str) -> None:
    result = run(name, "strict")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("name", ["ids", "attributes"])
def test_xpu3_has_its_own_counts(run: Runner, name: str) -> None:
    assert run(name, generation=3).returncode == 0


def test_every_rule_is_tripped_and_documented() -> None:
    files = ("runtime/xpu/emulator/rules.hpp", "runtime/emulation/core.cpp")
    rules = "".join((ROOT / file).read_text() for file in files)
    codes = set(re.findall(r'"([a-z-]+)",\s+Severity', rules))
    assert codes == {case.code for case in WRONG}
    manual = (ROOT / "docs/emulator.md").read_text()
    assert [code for code in codes if f"`{code}`" not in manual] == []


def test_strict_launches_let_cores_write_one_result(run: Runner) -> None:
    result = run("all_write_one_result", "strict")
    assert (result.returncode, result.stderr) == (0, "")


def test_a_race_between_clusters_is_found(run: Runner) -> None:
    """Either may come first, so the line is not certain."""
    result = run("clusters_share_a_count")
    assert re.search(r"warning\[global-race\]: .* what core 0 of cluster", result.stderr)


def test_barriers_order_global_memory(run: Runner) -> None:
    result = run("takes_turns_in_global_memory")
    assert (result.returncode, result.stderr) == (0, "")


def test_strict_launches_borrow_no_local_memory(run: Runner) -> None:
    assert run("borrowed_local", "strict").returncode == 3


def test_a_fault_reads_like_a_diagnostic(run: Runner) -> None:
    line = WRONG[0].line
    assert run("copy_of_nothing").stderr.splitlines() == [
        f"wrong.cpp:{line}:3: error[empty-copy]: GM2LM of zero bytes",
        f"{line:5} | {(SOURCES / 'wrong.cpp').read_text().splitlines()[line - 1]}",
        "      |   ^",
        "  in kernel 'copy_of_nothing', cluster 2, core 5, buffer 'tile'",
        "  remedy: skip the copy when its length is zero",
    ]


def test_without_binutils(run: Runner, tmp_path: Path) -> None:
    fault = run("copy_of_nothing", PATH=str(tmp_path))
    assert fault.stderr.startswith("unwarp: error[empty-copy]: GM2LM of zero bytes\n  in kernel")
    counted = run("two_saxpys", PATH=str(tmp_path), UNWARP_COUNTERS="-")
    assert counted.stderr.count("warning[counters-incomplete]") == 1
    assert counted.returncode == 0


def test_counters(run: Runner, tmp_path: Path) -> None:
    assert run("two_saxpys", UNWARP_COUNTERS=str(tmp_path / "counters.json")).returncode == 0
    counters = json.loads((tmp_path / "counters.json").read_text())
    tiles = 2 * 2**18 // 256
    # These depend on the compiler, but are far fewer than the lanes.
    assert 30 * tiles < counters["kernels"][0].pop("scalar_integer_operations") < 200 * tiles
    kernel = {"name": "saxpy", "launches": 2, "mean_copy_bytes": 1024}
    kernel |= {"peak_local_bytes": 2048, "peak_shared_bytes": 400}
    for_each_tile = {
        "copies_in": 2, "bytes_in": 2048, "copies_out": 1, "bytes_out": 1024,
        "vector_operations": 15, "vector_lanes": 240, "vector_loads": 30, "vector_stores": 15,
        "scalar_loads": 32, "scalar_stores": 16, "scalar_float_operations": 32,
    }  # fmt: skip
    kernel |= {key: count * tiles for key, count in for_each_tile.items()}
    assert counters == {"version": 1, "device": "xpu2", "kernels": [kernel]}


def test_direct_accesses_count_as_copies(run: Runner) -> None:
    table = run("xpu3_direct_access", UNWARP_COUNTERS="-").stderr
    assert table.startswith("Counters of an emulated xpu3")
    assert re.search(r"copies in +4\n +bytes in +16\n +copies out +4\n +bytes out +16\n", table)
