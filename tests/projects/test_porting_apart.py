"""Programs whose files are ported side by side."""

import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path, PurePosixPath

import pytest

from unwarp.frontend import libclang
from unwarp.pipeline import translate
from unwarp.port import CountedStep, Options, Port, Source
from unwarp.source.diagnostics import InvalidInputError

SCALE = "template <class T> {} __global__ void scale(T* p) {{ *p *= {}; }}"
LAUNCH = '#include "scale.cuh"\nstatic void run(int* p) { scale<<<1, 1>>>(p); }'


def ported(*names: str) -> tuple[Port, int]:
    """Also tells how many times a file was worked on."""
    steps = []
    sources = tuple(Source(Path.cwd() / name, (Path.cwd() / "include",)) for name in names)
    port = translate(Options(sources, ("c++",)), steps.append)
    return port, sum({s: s.total for s in steps if isinstance(s, CountedStep)}.values())


def test_a_folder_runs_and_checks_out_on_the_tuned_path(unwarp, linked):
    result = unwarp("check", ".", "-Iinclude", "--strict")
    assert (result.returncode, result.stdout) == (0, linked), result.stderr


def test_port_mirrors_the_folder_and_shows_a_bar(linked, tmp_path):
    terminal, ours = pty.openpty()
    command = [sys.executable, "-m", "unwarp", "port", ".", "-Iinclude"]
    env = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=ours, env=env):
        os.close(ours)
        shown = b""
        with suppress(OSError):  # This is how a terminal ends.
            while more := os.read(terminal, 4096):
                shown += more
    os.close(terminal)
    assert b" of 2 files" in shown
    tree = tmp_path / f"{tmp_path.name}-cpu/src"
    written = sorted(str(path.relative_to(tree)) for path in tree.rglob("*.*"))
    assert written == ["include/ray.cuh", "lib/ray.cpp", "main.cpp", "main.device.cpp"]


def test_only_what_changed_is_ported_again(write):
    write(
        {
            "a.cu": "__device__ int f();\n__global__ void a(int* p) { *p = f(); }",
            "b.cu": '#include "n.h"\n__global__ void b(int* p) { *p = N; }',
            "f.cu": "__device__ int f() { return 1001; }",
            "include/n.h": "#define N (2000 + 1)",
        }
    )
    names = "a.cu", "b.cu", "f.cu"
    first, _ = ported(*names)
    again, count = ported(*names)
    assert (again.files, count) == (first.files, 0)
    for change, device_file, expected, tasks in (
        ({"f.cu": "__device__ int f() { return 1002; }"}, 0, b"1002", 2),
        ({"n.h": "#define N (3000 + 1)"}, 1, b"300", 1),  # It hides the other.
    ):
        write(change)
        port, count = ported(*names)
        assert expected in port.files[port.device_units[device_file]]
        assert count == tasks


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ("#define BY 2", "#define BY 3", "differently"),
        ("static __device__ int BY;", "static __device__ int BY;", "their own 'BY'"),
        ("#define BY *new int(2)", "#define BY *new int(3)", "differently"),  # On fibers.
        ("static __device__ int n;\n#define BY *new int(n)",) * 2 + ("their own 'n'",),
    ],
)
def test_two_files_that_configure_a_kernel_differently(write, first, second, cause):
    write({"a.cu": f"{first}\n{LAUNCH}", "b.cu": f"{second}\n{LAUNCH}"})
    write({"scale.cuh": SCALE.format("", "BY")})
    with pytest.raises(InvalidInputError, match=cause) as raised:
        ported("a.cu", "b.cu")
    [found] = raised.value.diagnostics
    assert (found.code, found.span.path.name) == ("header-conflict", "scale.cuh")


def test_each_file_has_its_own_variable_from_a_header(write):
    text = '#include "table.cuh"\nstatic __global__ void k(int* p) { *p = table[*p] + count; }'
    write({"a.cu": text, "b.cu": text, "table.cuh": "__constant__ int table[4], count;"})
    port, _ = ported("a.cu", "b.cu")
    assert port.files[PurePosixPath("src/table.cuh")].startswith(b"static __constant__ int table")
    assert len(port.interface.variables) == 4


def test_static_kernels_may_differ(write):
    write({"a.cu": f"#define BY 2\n{LAUNCH}", "b.cu": f"#define BY 3\n{LAUNCH}"})
    write({"scale.cuh": SCALE.format("static", "BY")})
    assert len(ported("a.cu", "b.cu")[0].device_units) == 2


def test_fibers_must_not_share_a_function_that_differs(write):
    helper = "inline __device__ int by() { return *new int(BY); }\n"
    write({"scale.cuh": helper + SCALE.format("static", "by()")})
    write({"a.cu": f"#define BY 2\n{LAUNCH}", "b.cu": f"#define BY 3\n{LAUNCH}"})
    with pytest.raises(InvalidInputError, match=r"compile 'by\(\)' differently"):
        ported("a.cu", "b.cu")


def test_one_kernel_however_it_is_reached(write):
    write({"scale.cuh": "#include <cassert>\n" + SCALE.format("", "(assert(*p), BY)")})
    write({"a.cu": f"#define BY 16\n{LAUNCH}"})
    write({"lib/b.cu": "#define BY (0x10)\n" + LAUNCH.replace("scale.cuh", "../scale.cuh")})
    assert len(ported("a.cu", "lib/b.cu")[0].device_units) == 2


def test_a_class_that_two_files_lay_out_differently_is_not_mixed(write):
    write(
        {
            "a.cu": """struct P { int x, y; }; __device__ int f(P*);
                __global__ void k(P* p) { p->x = f(p); }""",
            "f.cu": "struct P { int y, x; }; __device__ int f(P* p) { return p->y; }",
        }
    )
    [warning] = ported("a.cu", "f.cu")[0].warnings
    assert "sees other types there" in warning.message


def test_mains_that_only_the_preprocessor_shows(write):
    write(dict.fromkeys(["a.c", "b.c"], "#ifndef LIBRARY\nint main() {}\n#endif"))
    with pytest.raises(InvalidInputError, match="2 files define 'main'"):
        ported("a.c", "b.c")


def test_a_kernel_template_whose_calls_wait_for_its_arguments(write, monkeypatch):
    # Whether libclang crashes on an overload set depends on what lies in memory.
    def checked(name, find=libclang._c):
        def call(*arguments):
            assert "VarDecl" not in name or arguments[0].kind.is_declaration()
            return find(name)(*arguments)

        return call

    monkeypatch.setattr(libclang, "_c", checked)
    write(
        {
            "a.cu": """__device__ int twice(int);
                __device__ float twice(float);
                template <int N> __device__ int plus(int x) { return x + N; }
                template <class T, int N> __global__ void k(T* p) { *p = twice(*p) + plus<N>(*p); }
                void run(int* p) { k<int, 1><<<1, 1>>>(p); }""",
            "twice.cu": "__device__ int twice(int x) { return 2 * x; }",
        }
    )
    port, _ = ported("a.cu", "twice.cu")
    assert (len(port.device_units), list(port.warnings)) == (1, [])
