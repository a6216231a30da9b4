"""Programs in the XPU's dialect, and CUDA with the XPU's host calls, from source to output."""

from pathlib import Path

import pytest

HERE = Path(__file__).parent
CONFORMANCE = HERE.parent / "conformance" / "xpu"
PLUGIN = [HERE / "programs" / name for name in ("library.xpu", "neighbour.xpu", "wrapper.cpp")]
CASES = ("float", "float16", "bfloat16", "widen", "reverse", "groups")


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("cluster_sums.xpu", "cpu"),
        ("cluster_sums.xpu", "xpu3"),
        ("cuda_kernel_with_xpu_host.cu", "cpu"),
    ],
)
def test_conformance_program(unwarp, name, target):
    result = unwarp("run", "--strict", "-t", target, CONFORMANCE / name)
    assert (result.returncode, result.stdout, result.stderr) == (0, "PASS\n", "")


def test_plugin_on_the_cpu(unwarp):
    result = unwarp("run", *PLUGIN)
    assert result.stdout.splitlines() == [
        *(f"{case}: status 0, 0 wrong" for case in CASES),
        "local 1096, shared 4016, xpu3, long 8",
        "own code 1111 and 2222",
    ], result.stderr
    # Only the kernels with vectors, or with cores that wait for each other, need fibers.
    assert "'kernels::facts' needs a fiber" in result.stderr
    assert "widen" not in result.stderr
    assert "reverse" not in result.stderr


def test_plugin_agrees_with_its_reference_on_the_emulator(unwarp):
    result = unwarp("check", "-t", "xpu2", *PLUGIN)
    assert result.returncode == 0, result.stderr
    for case in CASES:
        assert f"{case}: status 0, 0 wrong" in result.stdout
    assert "local 1096, shared 4016, xpu2, long 4\nown code 1111 and 2222" in result.stdout
    assert "agrees: 7" in result.stdout + result.stderr
    assert "warning" not in result.stderr
