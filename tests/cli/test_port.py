import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

Command = Callable[..., subprocess.CompletedProcess[str]]
PROGRAM = "#include <stand_in.h>\nint main() { int v; cudaRuntimeGetVersion(&v); puts(lanes()); }\n"


def contents(folder: str) -> dict[Path, bytes]:
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_summary_commands_build_and_run_the_tree(stand_in: Command) -> None:
    Path("my k.cu").write_text(PROGRAM)
    lines = stand_in("port", "my k.cu", "--lanes", "plain").stdout.splitlines()
    assert lines[:2] == ["Ported 1 kernel to my k-cpu/", "  scale<float>  my k.cu:1  copied"]
    subprocess.run(lines[-3], shell=True, check=True)
    assert subprocess.check_output(lines[-1], shell=True) == b"plain\n"


def test_tree_does_not_depend_on_where_it_was_made(stand_in: Command, tmp_path: Path) -> None:
    Path("a").mkdir()
    Path("a/k.cu").write_text(PROGRAM)
    shutil.copytree("a", "b")
    stand_in("port", "a/k.cu", "-o", "one", PYTHONHASHSEED="1")
    stand_in("port", "b/k.cu", "-o", "deep/two", PYTHONHASHSEED="2")
    assert contents("one") == contents("deep/two")
    assert Path("CMakeLists.txt") in contents("one")
    assert not any(bytes(tmp_path) in data for data in contents("one").values())


def test_failed_port_writes_nothing(stand_in: Command) -> None:
    Path("k.cu").write_text("REFUSE")
    assert stand_in("port", "k.cu").returncode == 3
    assert not Path("k-cpu").exists()


def test_edits_need_force(stand_in: Command) -> None:
    Path("k.cu").write_text(PROGRAM)
    stand_in("port", "k.cu")
    Path("k-cpu/src/k.cpp").write_text("mine")
    refused = stand_in("port", "k.cu")
    assert refused.returncode == 2
    assert "error[output-conflict]: 'k-cpu/src/k.cpp' was edited" in refused.stderr
    assert stand_in("port", "k.cu", "--force").returncode == 0
    assert Path("k-cpu/src/k.cpp").read_text() == PROGRAM
