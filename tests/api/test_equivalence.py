"""`assert_equivalent`, and the rest of the pytest plugin."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import unwarp
import unwarp.testing

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def m(unwarp_target):
    with pytest.warns(unwarp.BuildWarning):
        return unwarp.load(HERE / "sources" / "checked.cu", target=unwarp_target)


def test_it_has_three_names(assert_equivalent):
    assert assert_equivalent is unwarp.assert_equivalent is unwarp.testing.assert_equivalent


def test_results_are_those_of_one_launch(m):
    """Through a new instance, overlapping arrays, a pointer in a struct, and variables."""
    values = np.arange(9, dtype=np.float32)
    m.offset[...], m.launches[...] = 10, 5
    source = values[:-1]
    source.flags.writeable = False
    unwarp.assert_equivalent(m.shift, 1, 4, source, {"values": values[1:]})
    assert values.tolist() == [0, 10, 2, 12, 4, 14, 6, 16, 8]
    assert m.launches == 6
    unwarp.assert_equivalent(m.store, 1, 1, m.launches, 0)
    assert m.launches == 1


def test_difference_is_judged_by_the_tolerances(m):
    def check(**tolerances):
        unwarp.assert_equivalent(m.drift, 1, (4, 1), np.zeros(4, np.float32), **tolerances)

    for tolerances in [{}, {"rtol": 1e-4}, {"atol": 0.05}]:
        with pytest.raises(AssertionError, match=r"(?s)'drift'.*values\[2\].*100\.1"):
            check(**tolerances)
    check(rtol=0.01)
    check(atol=0.2)
    with pytest.raises(ValueError, match="rtol"):
        check(rtol=float("nan"))


def test_launch_without_evidence_fails(m):
    out = np.zeros(1, np.int32)
    with pytest.raises(AssertionError, match="nothing-checked"):
        unwarp.assert_equivalent(m.store, 1, 1, out, -1)
    with pytest.raises(AssertionError, match="fibers"):
        unwarp.assert_equivalent(m.on_fibers, 1, 1, out)
    with pytest.raises(AssertionError, match="SIGSEGV"):
        unwarp.assert_equivalent(m.store, 1, 1, None, 0)


def test_call_is_checked_as_a_launch_is(m):
    with pytest.raises(TypeError, match="parameter 'values'"):
        unwarp.assert_equivalent(m.store, 1, 1, np.zeros(1), 0)
    with pytest.raises(ValueError, match="the grid"):
        unwarp.assert_equivalent(m.store, 0, 1, None, 0)
    with pytest.raises(TypeError, match=r"without \[\.\.\.\]"):
        unwarp.assert_equivalent(m.store[1, 1], 1, 1, None, 0)


def run_pytest(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-v", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_example_passes():
    result = run_pytest(HERE.parents[1], "examples/python")
    assert result.returncode == 0, result.stdout
    assert "test_port_matches_the_original[cpu] PASSED" in result.stdout


def test_choice_of_targets(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\nunwarp_targets = cpu abacus\n")
    (tmp_path / "test_it.py").write_text("""
import sys, pytest

def test_chosen(unwarp_target):
    assert not {"numpy", "cffi", "unwarp.api"} & set(sys.modules)

@pytest.mark.parametrize("unwarp_target", ["own"])
def test_own(unwarp_target):
    assert unwarp_target == "own"
""")
    assert "unwarp has no target 'abacus'" in run_pytest(tmp_path).stderr
    result = run_pytest(tmp_path, "--unwarp-target=cpu", "--unwarp-target", "cpu")
    assert "test_chosen[cpu] PASSED" in result.stdout
    assert " 2 passed" in result.stdout
