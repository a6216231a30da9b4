"""Each rule of the MT-3000 has a case that breaks it, and right programs break none."""

import re
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

Run = Callable[..., subprocess.CompletedProcess[str]]
HERE = Path(__file__).parent
ROOT = HERE.parents[1]


def marked_cases() -> Iterator[tuple[str, str, str, str]]:
    """Each case's name, the place to blame, the severity and the code."""
    for file in ("wrong.dev.c", "host.c"):
        name = ""
        for number, line in enumerate((HERE / file).read_text().splitlines(), 1):
            name = "".join(re.findall(r"(?:KERNEL|CASE)\((\w+)\)", line)) or name
            if mark := re.search(r"// (error|warning)\[([\w-]+)\]", line):
                yield name, f"{file}:{number}:", mark[1], mark[2]


WRONG = list(marked_cases())
RIGHT_KERNELS = [
    "computes_in_vectors",
    "copies_in_two_dimensions",
    "shares_memory",
    "fills_its_memories",
]
RIGHT_HOSTS = [
    "arguments",
    "image",
    "results_need_the_wait",
    "each_cluster_has_its_gsm",
    "survives_a_raised_fault",
]


@pytest.mark.parametrize(("name", "place", "severity", "code"), WRONG, ids=[c[0] for c in WRONG])
def test_wrong_case(case: Run, name: str, place: str, severity: str, code: str) -> None:
    result = case(name)
    heading = result.stderr.partition("\n")[0]
    assert place in heading
    assert f"{severity}[{code}]" in heading
    assert result.returncode == (0 if severity == "warning" else 3 if "exceeded" in code else 1)


def test_every_rule_is_tripped_and_documented() -> None:
    rules = (ROOT / "runtime/mt3000/emulator/rules.hpp").read_text()
    codes = set(re.findall(r'UNWARP_RULE\(\w+, "([\w-]+)"', rules))
    assert codes - {code for *_, code in WRONG} == {"gsm-exceeded", "bad-costs"}  # Tested apart.
    manual = (ROOT / "docs/mt3000-emulator.md").read_text()
    assert {code for code in codes if f"`{code}`" not in manual} == set()


@pytest.mark.parametrize("name", [*RIGHT_KERNELS, *RIGHT_HOSTS])
def test_right_case(case: Run, name: str) -> None:
    result = case(name)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@pytest.mark.parametrize("name", RIGHT_KERNELS)
def test_right_kernel_passes_a_strict_launch(case: Run, name: str) -> None:
    result = case(name, "strict")
    assert (result.returncode, result.stderr) == (0, "")


def test_calls_of_unknown_meaning_work_and_say_so(case: Run) -> None:
    result = case("broadcasts_and_deals")
    assert (result.returncode, result.stderr.count("warning[guessed-meaning]")) == (0, 2)


def test_strict_launch_fails_for_a_warning_and_uses_its_names(case: Run) -> None:
    result = case("all_add_in_ddr", "strict")
    assert result.returncode == 1
    assert "error[data-race]" in result.stderr
    assert "kernel 'described<int>', cluster 0, thread 1, buffer 'output'" in result.stderr


def test_strict_launch_that_does_not_fit_exits_with_3(case: Run) -> None:
    assert case("am_runs_out", "strict").returncode == 3


def test_tolerant_launch_still_finds_a_copy_that_destroys_data(case: Run) -> None:
    assert case("all_add_in_ddr", "tolerant").returncode == 0
    assert "error[data-race]" in case("tiles_overlap", "tolerant").stderr


LIBRARY = """
#include "hthread_device.h"
#include "hthread_host.h"
static __global__ void same(void) { if (get_thread_id() == 0) hthread_printf(NAME); }
UNWARP_EXPORT(same);
void launch_own(int group) {
  hthread_group_exec(group, "same", 0, 0, 0);
  hthread_group_wait(group);
}
"""


def test_two_libraries_may_name_their_kernels_alike(case: Run, tmp_path: Path) -> None:
    folders = [f"-I{ROOT}/runtime/{name}" for name in ("mt3000/sdk", "emulation/include")]
    libraries = {name: str(tmp_path / f"{name}.so") for name in ("FIRST", "SECOND")}
    for name, path in libraries.items():
        command = ["cc", "-shared", "-fPIC", *folders, f'-DNAME="{name} "', "-xc", "-", "-o", path]
        subprocess.run(command, input=LIBRARY, text=True, check=True)
    result = case("two_libraries", **libraries)
    assert (result.stdout, result.stderr) == ("FIRST SECOND ", "")
