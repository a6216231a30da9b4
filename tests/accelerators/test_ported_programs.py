"""Whole programs that check their own results, on the emulated devices."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import unwarp as api

TESTS = Path(__file__).parents[1]
FOLDERS = ("conformance/core", "conformance/legacy")
CONFORMING = [path for folder in FOLDERS for path in sorted((TESTS / folder).glob("*.cu"))]
# XPU3's code differs from XPU2's only in its atomics and its unaligned vectors.
CASES = [(path, target) for path in CONFORMING for target in ("xpu2", "mt3000")]
CASES += [(path, "xpu3") for path in CONFORMING if "atomic" in path.read_text()]
FAMILIES = pytest.mark.parametrize("target", ["xpu2", "mt3000"])


@pytest.mark.parametrize(("program", "target"), CASES, ids=lambda v: getattr(v, "stem", v))
def test_program_passes_and_agrees_with_its_reference(unwarp, program, target):
    result = unwarp("check", program, "-t", target)
    assert (result.stdout, result.returncode) == ("PASS\n", 0), result.stderr


@FAMILIES
@pytest.mark.parametrize("name", ["programs/device_rules.cu", "accelerators/scratchpads.cu"])
def test_both_versions_of_each_kernel_pass(unwarp, name, target):
    for env in ({}, {"UNWARP_UNTUNED": "1"}):
        result = unwarp("run", TESTS / name, "-t", target, env=env)
        assert (result.stdout, result.returncode) == ("PASS\n", 0), result.stderr


def counters(unwarp, tmp_path, target):
    program, report = TESTS.parent / "benchmarks/counters.cu", tmp_path / "counters.json"
    result = unwarp(
        "run", program, "-t", target, "-DSIDE=1024", "-DMATRIX=128", "--counters", report
    )
    assert result.returncode == 0, result.stderr
    kernels = {kernel["name"]: kernel for kernel in json.loads(report.read_text())["kernels"]}
    for name, needed, _ in map(str.split, result.stdout.splitlines()):
        kernels[name]["ratio"] = (kernels[name]["bytes_in"] + kernels[name]["bytes_out"]) / int(
            needed
        )
    return kernels


def test_xpu_moves_few_bytes_in_long_copies(unwarp, tmp_path):
    kernels = counters(unwarp, tmp_path, "xpu2")
    for name in ("saxpy", "stencil", "tree_reduction"):
        assert kernels[name]["ratio"] <= 1.5, name
        assert kernels[name]["mean_copy_bytes"] >= 512, name
    assert kernels["tiled_matmul"]["ratio"] <= 1


def test_mt3000_computes_in_vectors_on_tiles(unwarp, tmp_path):
    kernels = counters(unwarp, tmp_path, "mt3000")
    for name in ("saxpy", "stencil", "tiled_matmul", "plain_matmul"):
        kernel = kernels[name]
        assert kernel["ratio"] <= 1.25, name
        assert kernel["direct_ddr_accesses"] == 0, name
        assert kernel["vector_lanes"] >= 9 * kernel["scalar_float_operations"], name
    assert kernels["tiled_matmul"]["mean_copy_bytes"] > 4 * 64  # Its rows have 64 bytes.


@FAMILIES
def test_python_launches_kernels_and_outlives_a_fault(tmp_path, target):
    (tmp_path / "k.cu").write_text(
        """__constant__ float bias;
        __global__ void saxpy(float a, const float* x, float* y, int n) {
          const int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < n) y[i] = a * x[i] + y[i] + bias;
        }"""
    )
    module = api.load(tmp_path / "k.cu", target=target)
    module.bias[...] = 1
    x, y = np.arange(1000, dtype=np.float32), np.zeros(1001, np.float32)
    with pytest.raises(api.KernelError, match=r"(?s)k\.cu:4:.*kernel 'saxpy'.*buffer 'x'"):
        module.saxpy[4, 256](2.0, x, np.zeros(1024, np.float32), 1024)
    module.saxpy[4, 256](2.0, x, y[1:], 1000)
    assert y.tolist() == [0, *(2 * x + 1)]


@FAMILIES
def test_stray_store_names_its_line(unwarp, tmp_path, target):
    (tmp_path / "k.cu").write_text(
        """__global__ void stray(float* p) {
          const int i = threadIdx.x + 100000;
          p[i] = 1;
        }
        int main() { float* p; cudaMalloc(&p, 160000); stray<<<1, 64>>>(p); }"""
    )
    result = unwarp("run", "k.cu", "-t", target)
    assert result.returncode == 1
    assert result.stderr.startswith("k.cu:3:")
    assert "in kernel 'stray'" in result.stderr


def test_tree_builds_against_the_emulator_and_is_checked(unwarp, tmp_path):
    source = TESTS.parent / "examples/matmul.cu"
    assert unwarp("port", source, "-t", "mt3000", "-o", "tree").returncode == 0
    result = unwarp("check", source, "--ported", "tree")
    assert result.returncode == 0, result.stderr
    assert re.search(r"multiply<16> +mt3000 .* agrees", result.stderr)
    assert "warning" not in result.stderr
    assert "ported to mt3000" in unwarp("check", source, "--ported", "tree", "-t", "xpu2").stderr


def test_xpu_tree_gives_its_kernels_to_the_vendors_compiler(unwarp, tmp_path):
    assert unwarp("port", TESTS.parent / "examples/reduce.cu", "-t", "xpu3").returncode == 0
    sdk, build = tmp_path / "sdk", tmp_path / "build"
    for name in ("bin/clang++", "include/xpu/runtime.h", "so/libxpurt.so"):
        (sdk / name).parent.mkdir(parents=True)
        (sdk / name).touch(0o755)
    options = ["-GNinja", f"-DUNWARP_VENDOR_SDK={sdk}"]
    subprocess.run(["cmake", "-S", tmp_path / "reduce-xpu3", "-B", build, *options], check=True)
    rules = (build / "build.ninja").read_text()
    [command] = (line for line in rules.splitlines() if f"{sdk}/bin/clang++ " in line)
    assert "--xpu-arch=xpu3" in command
    assert "src/reduce.xpu" in command
    assert "xpu/emulator" not in rules
    assert "xpu/sdk" not in rules
