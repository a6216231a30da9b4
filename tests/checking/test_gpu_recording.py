"""`record --on gpu`, with the real nvcc and a mock of CUDA's runtime library."""

import json
import os
import shlex
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

HERE = Path(__file__).parent / "recordings"
NVCC = shutil.which(os.environ.get("NVCC", "nvcc"))
needs_nvcc = pytest.mark.skipif(NVCC is None, reason="needs nvcc")

# nvcc would garble this folder's name and these macros, if they were passed on as they are.
HEADERS = "headers, $mine"
LABEL = '$HOME `true` \\"done\\"'
PROGRAM = ("on_gpu.cu", "rounds.c", "-I", HEADERS, "-DSUM(a,b)=a+b", f'-DLABEL="{LABEL}"')


@pytest.fixture
def program(tmp_path):
    shutil.copy(HERE / "on_gpu.cu", tmp_path)
    (tmp_path / "rounds.c").write_text("int rounds_to_run(void) { int new = 5; return new; }\n")
    (tmp_path / HEADERS).mkdir()
    (tmp_path / HEADERS / "limits_of_run.h").write_text("#define COUNT 64\n")
    return PROGRAM


@pytest.fixture(scope="module")
def mocked(tmp_path_factory):
    """An environment whose nvcc links the mock, and writes its arguments to nvcc.log."""
    folder = tmp_path_factory.mktemp("mock")
    mock, script = folder / "mock.o", folder / "nvcc"
    subprocess.run([NVCC, "-std=c++17", "-c", HERE / "mock_cudart.cpp", "-o", mock], check=True)
    script.write_text(
        f"""#!/bin/sh
echo "$*" >> nvcc.log
case $1 in -c | --version) exec {shlex.quote(NVCC)} "$@" ;; esac
exec {shlex.quote(NVCC)} "$@" -cudart none --no-device-link {shlex.quote(str(mock))}
"""
    )
    script.chmod(0o755)
    return {"NVCC": str(script)}


def rows(result):
    return [" ".join(line.split()) for line in result.stderr.splitlines()]


@needs_nvcc
def test_a_recording_from_the_mock_replays(unwarp, tmp_path, program, mocked):
    flags = ("--on", "gpu", "--max-launches", "2", "--use_fast_math", "--fmad=false")
    made = unwarp("record", *program, "-o", "gpu.rec", *flags, env=mocked)

    assert made.returncode == 0, made.stderr
    # The agent's own failed calls neither replace the program's errors nor add to them.
    assert made.stdout == 'pending: 101\nrefused: 9\n$HOME `true` "done": 205 1 0\n'
    assert "ignored" not in made.stderr
    assert {"weigh 2 1", "sum_rows<10> 1 1", "count 5 2"} <= set(rows(made))
    assert "CUDA refused a launch" in made.stderr
    assert "it takes a lambda" in made.stderr
    log = (tmp_path / "nvcc.log").read_text().splitlines()
    compiled = next(line for line in log if "unit0.cu" in line).split()
    assert {"-arch=native", "--use_fast_math", "--fmad=false"} <= set(compiled)
    index = json.loads(zipfile.ZipFile(tmp_path / "gpu.rec").read("recording.json"))
    assert (index["source"], index["device"]) == ("gpu", "Mock GPU")
    before_free, after_free = index["launches"][:2]
    sizes = [[r["size"] for r in launch["regions"]] for launch in (before_free, after_free)]
    assert (sizes[0].count(256), sizes[1].count(256)) == (2, 1)

    checked = unwarp("check", *program, "--against", "gpu.rec", env={"NVCC": "absent"})

    assert checked.returncode == 0, checked.stderr
    assert {
        "weigh cpu 1 1 0 agrees GPU recording",
        "sum_rows<10> cpu 1 1 0 agrees GPU recording",
        "apply<AddHundred> cpu 1 1 0 agrees GPU recording",
        "count cpu 2 2 0 agrees GPU recording",
    } <= set(rows(checked))
    assert "the recording has no launch of it" in checked.stderr


@needs_nvcc
def test_a_fault_on_the_gpu_leaves_no_recording(unwarp, tmp_path, program, mocked):
    flags = ("--on", "gpu", "-arch", "sm_80", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM")
    result = unwarp("record", *program, "-o", "gpu.rec", *flags, "--", "trap", env=mocked)

    assert result.returncode == 1
    assert "error[device-fault]: launch 6 of 'count' faulted" in result.stderr
    assert "sum_rows<10> 1 1" in rows(result)
    assert not (tmp_path / "gpu.rec").exists()
    assert "-arch=native" not in (tmp_path / "nvcc.log").read_text()


@needs_nvcc
def test_the_real_library_links_and_finds_no_gpu(unwarp, program):
    flags = ("--on", "gpu", "-rdc=true", "-Xcompiler", "-Wl,-z,now")
    result = unwarp("record", *program, "-o", "x", *flags, env={"CUDA_VISIBLE_DEVICES": "-1"})

    assert result.returncode == 2
    assert result.stderr.startswith("unwarp: error[no-gpu]: CUDA finds no usable GPU: ")


def test_what_nvcc_rejects_is_shown(unwarp, tmp_path):
    script = tmp_path / "nvcc"
    script.write_text('#!/bin/sh\n[ "$1" = --version ] || { echo "no such arch"; exit 1; }\n')
    script.chmod(0o755)
    (tmp_path / "k.cu").write_text("int main() {}\n")

    result = unwarp("record", "k.cu", "-o", "x", "--on", "gpu", env={"NVCC": str(script)})

    assert result.returncode == 2
    assert "error[nvcc-failed]" in result.stderr
    assert "no such arch" in result.stderr


def test_a_missing_nvcc_is_named(unwarp):
    result = unwarp("record", HERE / "tally.cu", "-o", "x", "--on", "gpu", env={"NVCC": "absent"})

    assert result.returncode == 2
    assert "error[missing-compiler]: the CUDA compiler 'absent', named by NVCC" in result.stderr
