import json
import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

from unwarp import __version__
from unwarp.cli.arguments import parse_arguments
from unwarp.cli.request import Request, make_request
from unwarp.port import Source
from unwarp.source.diagnostics import PortError


@pytest.fixture(autouse=True)
def sources(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    for name in ("a.cu", "b.c"):
        Path(name).touch()


def request(command: str) -> Request:
    return make_request(parse_arguments(shlex.split(command)))


def test_version(unwarp: Callable[..., subprocess.CompletedProcess[str]]) -> None:
    assert unwarp("--version").stdout == f"unwarp {__version__}\n"


def test_nvcc_spellings(tmp_path: Path) -> None:
    made = request(
        "port -Ix a.cu -I y -DA=1,B -U A -D 'F(a,b)=a, b' b.c ./a.cu -std=c++14 --fmad=false -O3 "
        "-Xcompiler -fopenmp -Xcompiler=-a,-DC,-Wl,-z,now -lm -l z,cudart -Llib"
    )
    macros = ("-DA=1", "-DB", "-UA", "-DF(a,b)=a, b", "-DC")
    folders = (tmp_path / "x", tmp_path / "y")
    assert made.options.sources == tuple(
        Source(tmp_path / name, folders, macros) for name in ("a.cu", "b.c")
    )
    settings = made.settings
    assert (settings.name, settings.standard, settings.fmad) == ("a", "c++17", False)
    assert (
        settings.compiler_flags == made.options.compiler_flags == ("-fopenmp", "-a", "-Wl,-z,now")
    )
    assert (settings.libraries, settings.library_dirs) == (("m", "z"), (tmp_path / "lib",))
    assert settings.host_optimisation == "-O3"


@pytest.mark.parametrize(
    ("command", "device", "host"),
    [("port a.cu", False, False), ("run a.cu", False, True), ("port -g a.cu", True, True)],
)
def test_line_directives(command: str, device: bool, host: bool) -> None:
    options = request(command).options
    assert (options.line_directives, options.host_line_directives) == (device, host)


def test_gpu_flags_and_toolkit_headers_are_set_aside() -> None:
    Path("cuda/crt").mkdir(parents=True)
    Path("cuda/crt/host_defines.h").touch()
    made = request("run -arch sm_70 -gencode=arch=compute_70,code=sm_70 -lineinfo -Icuda a.cu")
    assert (made.settings.libraries, made.options.sources[0].include_dirs) == ((), ())
    assert [warning.code for warning in made.warnings] == ["ignored-flag"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "required"),
        ("a.cu", "invalid choice"),
        ("run", "no source files"),
        ("run a.cu 1024", "not a source file"),
        ("run none.cu", "does not exist"),
        ("run a.cu -t xpu9", "invalid choice"),
        ("run a.cu --force", "unrecognized"),
        ("port a.cu -- x", "'unwarp port' runs nothing"),
        ("run a.cu --strict --fibers", "forbids"),
        ("run a.cu -std=c99", "unknown C"),
        ("run a.cu -D1=2", "names no macro"),
        ("run a.cu -Xcompiler", "expected one argument"),
        ("run a.cu -Xcompiler \\'", "do not match"),
        ("run a.cu -Xcompiler -include,x.h", "not supported"),
        ("run a.cu -l a/b", "not the name of a library"),
        ("run a.cu -p .", "cannot read"),
    ],
)
def test_bad_usage(command: str, cause: str) -> None:
    with pytest.raises(PortError, match=cause):
        request(command)


def test_compile_commands(tmp_path: Path) -> None:
    Path("b").mkdir()
    Path("b/includes.rsp").write_text('-I"../my inc" -isystem=sys')
    nvcc = "nvcc -DA=1 --options-file includes.rsp -std=c++20 --fmad=false -x cu -c ../a.cu -o a.o"
    entries = [
        {"directory": str(tmp_path / "b"), "file": "../a.cu", "command": nvcc},
        {"directory": str(tmp_path), "file": "b.c", "arguments": ["cc", "-D", "B", "-std=c99"]},
        {"directory": str(tmp_path), "file": "c.f90", "command": "gfortran c.f90"},
    ]
    Path("b/compile_commands.json").write_text(json.dumps(entries), encoding="utf-8-sig")
    made = request("run -p b -UA")
    folders = (tmp_path / "my inc", tmp_path / "b/sys")
    assert made.options.sources == (
        Source(tmp_path / "a.cu", folders, ("-DA=1", "-UA"), is_cuda=True),
        Source(tmp_path / "b.c", (), ("-DB", "-UA")),
    )
    assert (made.options.standard, made.settings.fmad) == ("c++20", False)


@pytest.mark.parametrize(
    "text",
    [
        "[",
        "3",
        "[]",
        '{"a": 1}',
        '[{"directory": ".", "file": "a.cu", "arguments": [1]}]',
        '[{"directory": ".", "file": "a.cu", "command": "nvcc \'"}]',
        '[{"directory": ".", "file": "a.cu", "command": "nvcc @missing"}]',
    ],
)
def test_bad_compile_commands(text: str) -> None:
    Path("db.json").write_text(text)
    with pytest.raises(PortError) as raised:
        request("run a.cu -p db.json")
    assert raised.value.diagnostics[0].code == "bad-compile-commands"
