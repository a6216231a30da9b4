"""Ported trees and installed copies, used as their owners would use them."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
REDUCE = ROOT / "examples/reduce.cu"


def needs(program):
    return pytest.mark.skipif(shutil.which(program) is None, reason=f"needs {program}")


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def contents(tree):
    return {path.relative_to(tree): path.read_bytes() for path in tree.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "compiler",
    [pytest.param(name, marks=needs(name)) for name in ("g++", "clang++", "aarch64-linux-gnu-g++")],
)
def test_moved_tree_builds_without_warnings(unwarp, tmp_path, compiler):
    library = ROOT / "tests/programs/warning_bait.cuh"
    shutil.copy(library, tmp_path / "more.cu")
    shutil.copy(REDUCE, tmp_path)
    assert unwarp("port", "reduce.cu", "more.cu", "--strict").returncode == 0
    tree = (tmp_path / "reduce-cpu").rename(tmp_path / "moved elsewhere")
    is_cross = compiler.startswith("aarch64")
    cross = ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64"] * is_cross
    flags = f"-DCMAKE_CXX_COMPILER={compiler}", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"
    run("cmake", "-S", tree, "-B", tree / "build", *flags, *cross)
    run("cmake", "--build", tree / "build")
    if is_cross:
        machine = (tree / "build/reduce").read_bytes()[18:20]
        assert int.from_bytes(machine, "little") == 183  # ELF's number for AArch64.
    else:
        assert run(tree / "build/reduce").endswith("matches the host\n")


def test_same_input_gives_the_same_bytes_anywhere(unwarp, tmp_path):
    for number, folder in enumerate(("here", "some/where/else")):
        shutil.copytree(ROOT / "tests/programs", tmp_path / folder)
        sources = f"{folder}/classes.cu", f"{folder}/kernel_spellings.cu"
        second = tmp_path / sources[1]  # A program has only one main.
        second.write_text(second.read_text().replace("int main()", "int spellings()"))
        result = unwarp("port", *sources, "-o", str(number), env={"PYTHONHASHSEED": str(number)})
        assert result.returncode == 0
    assert contents(tmp_path / "0") == contents(tmp_path / "1")


@needs("gdb")
def test_debugger_steps_through_the_cuda_source(unwarp, write, tmp_path):
    write(
        {
            "k.cu": """__global__ void k(int* p, int n) {
                  p[threadIdx.x] = n;
                  p[threadIdx.x + 32] = 2 * n;
                  p[threadIdx.x + 64] = 3 * n;
                }
                int main() {
                  int* p;
                  cudaMalloc(&p, 512);
                  k<<<1, 32>>>(p, 7);
                }"""
        }
    )
    assert unwarp("port", "k.cu", "-g").returncode == 0
    run("cmake", "-S", "k-cpu", "-B", "build", cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    commands = "break k.cu:9", "run", "break k.cu:2", "continue", "print n", "next", "next"
    script = [word for command in commands for word in ("-ex", command)]
    lines = run("gdb", "-nx", "-batch", *script, "build/k", cwd=tmp_path).splitlines()
    assert "$1 = 7" in lines
    assert [line.split()[0] for line in lines if "threadIdx" in line] == ["2", "3", "4"]


def test_wheel_runs_outside_the_checkout(tmp_path):
    copy = tmp_path / "checkout"
    for name in ("translator", "grammars", "templates", "runtime"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("*.egg-info"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, copy)
    shutil.rmtree(copy)
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", *tmp_path.glob("*.whl"))
    output = run(tmp_path / "venv/bin/unwarp", "run", REDUCE, cwd=tmp_path)
    assert output.endswith("matches the host\n")
