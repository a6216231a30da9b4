"""The command line, and runs."""

import json
import sys
from itertools import pairwise

import pytest

from unwarp.cli.arguments import parse_arguments
from unwarp.cli.report import report_command
from unwarp.report.devices import least_time
from unwarp.source.diagnostics import InvalidInputError

ON_FIBERS = "__global__ void k(void (*f)()) { f(); }\n"
PROGRAM = """
extern "C" int printf(const char*, ...);
__global__ void twice(float* y, const float* x) { y[threadIdx.x] = 2 * x[threadIdx.x] + 1; }
__global__ void spare(int* p) { *p = 1; }
int main(int count, char** words) {
  float *x, *y;
  cudaMalloc(&x, 1024), cudaMalloc(&y, 1024);
  for (int turn = 0; turn < words[1][0] - '0'; ++turn) twice<<<1, 256>>>(y, x);
  printf("The program's own output\\n");
}
"""


@pytest.fixture
def report(write, monkeypatch):
    monkeypatch.chdir(write({"k.cu": ON_FIBERS, "empty/notes.txt": "", "bad.json": "[1]"}))
    return lambda *words: report_command(parse_arguments(["report", *words]))


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("-t xpu2", 0),
        ("-t cpu --fail-on error", 0),
        ("-t cpu --fail-on warning", 1),
        ("-t xpu2 --fail-on remark", 1),
        ("-t cpu --strict --fail-on error", 1),
    ],
)
def test_exit_status(report, words, status):
    assert report("k.cu", *words.split()) == status


def test_suffixes_name_formats(report, tmp_path, capsys):
    starts = {"r.md": "## ", "r.HTML": "<!DOCTYPE", "r.sarif": '{\n  "$schema', "r.txt": "k.cu: "}
    report("k.cu", "-t", "cpu", *(f"-oout/{name}" for name in starts))
    assert {n: (tmp_path / "out" / n).read_text()[: len(starts[n])] for n in starts} == starts
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("", "bad-usage"),
        ("nowhere", "missing-file"),
        ("empty", "no-sources"),
        ("empty/notes.txt", "bad-usage"),
        ("-p bad.json", "bad-compile-commands"),
        ("k.cu --timeline t.json", "bad-usage"),
        ("k.cu -- 1", "bad-usage"),
        ("k.cu -o a.md -o ./a.md", "bad-usage"),
        ("k.cu -o a -o b --format md", "bad-usage"),
        (". -o k.cu", "output-overwrites-input"),
        ("k.cu -o empty", "cannot-write-output"),
    ],
)
def test_bad_input(report, words, code):
    with pytest.raises(InvalidInputError) as raised:
        report(*words.split())
    assert raised.value.diagnostics[-1].code == code


@pytest.mark.skipif(sys.platform != "linux", reason="checks need Linux")
def test_a_run_adds_verdicts_times_and_a_timeline(unwarp, write):
    folder = write({"k.cu": PROGRAM})
    words = "-t cpu -t mt3000 --run --format json --timeline t.json --max-launches 2 -- 3"
    result = unwarp("report", "k.cu", *words.split())
    twice, spare = (kernel["targets"] for kernel in json.loads(result.stdout)["kernels"])
    for own in twice.values():
        assert (own["check"]["verdict"], own["check"]["checked_launches"]) == ("agrees", 2)
        assert own["profile"]["launches"] == 3
    assert (spare["cpu"]["check"]["verdict"], spare["cpu"]["profile"]) == ("not checked", None)
    measured, modelled = (own["profile"] for own in twice.values())
    assert (measured["basis"], modelled["basis"]) == ("measured", "modelled")
    assert (modelled["bound_by"], modelled["counters"]["bytes_out"]) == ("launch", 3 * 1024)

    events = json.loads((folder / "t.json").read_text())["traceEvents"]
    tracks = {e["args"]["name"]: e["tid"] for e in events if e["name"] == "thread_name"}
    for name, profile in (("cpu (measured)", measured), ("mt3000 (modelled)", modelled)):
        slices = [e for e in events if e["ph"] == "X" and e["tid"] == tracks[name]]
        assert sum(e["dur"] for e in slices) == pytest.approx(profile["seconds"] * 1e6, abs=0.01)
        assert all(one["ts"] + one["dur"] <= other["ts"] for one, other in pairwise(slices))
        assert [e["args"]["block"] for e in slices] == [[256, 1, 1]] * 3


@pytest.mark.parametrize(
    ("counted", "resource", "seconds"),
    [
        ({"bytes_in": 512e9, "copies_in": 1e6}, "bandwidth", 1),
        ({"bytes_out": 4 * 512e7, "copies_out": 512e7}, "copies", 129 / 128),
        ({"scalar_loads": 512 * 1.28e9, "vector_loads": 1e9}, "scalar", 1),
    ],
)
def test_an_xpu_is_bound_by_its_busiest_resource(counted, resource, seconds):
    class Counters(dict):
        def __missing__(self, key):
            return 0

    assert least_time("xpu2", Counters(counted)) == (pytest.approx(seconds), resource)
