"""Random kernels give the same results on the tuned path as their original text does on fibers."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CAMPAIGN = Path(__file__).with_name("campaign.py")


def campaign(*arguments: str, hash_seed: str = "0") -> str:
    environment = os.environ | {"PYTHONHASHSEED": hash_seed}
    command = [sys.executable, str(CAMPAIGN), *arguments]
    result = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_tuned_path_agrees_with_fibers() -> None:
    assert campaign("--count=40", "--jobs=2") == "0 of 40 kernels differ or fail\n"


def test_rewrites_of_addresses_agree_with_fibers() -> None:
    assert campaign("--kind=indexing", "--count=12") == "0 of 12 kernels differ or fail\n"


@pytest.mark.parametrize("target", ["xpu2", "mt3000"])
@pytest.mark.parametrize(("kind", "count"), [("arithmetic", 16), ("control", 4), ("indexing", 4)])
def test_accelerator_agrees_with_fibers(target: str, kind: str, count: int) -> None:
    found = campaign(f"--target={target}", f"--kind={kind}", f"--count={count}")
    assert found == f"0 of {count} kernels differ or fail\n"


def test_a_kernel_depends_on_its_seed_alone() -> None:
    alone = campaign("--print", "--first=7", "--count=1")
    batch = campaign("--print", "--first=3", "--count=9", hash_seed="1")
    assert alone[alone.index("__global__") : alone.index("int main")] in batch
