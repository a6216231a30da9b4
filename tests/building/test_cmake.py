import json
import shutil
import subprocess
from pathlib import Path, PurePosixPath

import pytest

from unwarp.build.cmake import cmake_files, executable_name
from unwarp.build.flags import BuildSettings
from unwarp.build.platforms import Platform
from unwarp.build.tree import write_files
from unwarp.port import HostUnit, Port

AWKWARD = """a b;c"d'e$(f)${g}$<h>#[i@j@%:*&\\k 核"""
MAIN = b"""
#include <stdio.h>
#include "beside.h"
#include <searched.h>
#ifdef NDEBUG
#error assertions are off
#endif
extern "C" int old(int);
int device();
int main() { printf("%s %d", TEXT, old(BESIDE) + SEARCHED + device()); }
"""
DEVICE = b"""
#if defined(TEXT) || defined(NDEBUG)
#error the host's macros reached device code
#endif
int device() { return 4; }
"""


def build(
    root: Path, settings: BuildSettings, *options: str, name: str = "k", has_main: bool = True
) -> Path:
    """Builds a tree, without the runtime, that has `name` in its paths and in a macro."""
    folder, headers = PurePosixPath("src", name), PurePosixPath("src/include", name)
    main, old, device = folder / f"{name}.cpp", folder / "old.c", folder / f"{name}.device.cpp"
    files = {
        main: MAIN,
        old: b"old(class) { return abs(class); }",
        device: DEVICE,
        folder / "beside.h": b"#define BESIDE -1",
        headers / "searched.h": b"#define SEARCHED 2",
    }
    macros = ("-DTEXT=1", "-UTEXT", f"-DTEXT={json.dumps(name, ensure_ascii=False)}")
    units = (HostUnit(main, (headers,), macros), HostUnit(old, (), ()))
    port = Port(files, units, (device,), has_main, (), (), (), ())
    tree, binary = root / "the tree", root / "the build"
    write_files(tree, files | cmake_files(port, settings, Platform("cpu"), []))
    (tree / "runtime/include").mkdir(parents=True)
    subprocess.run(["cmake", "-S", tree, "-B", binary, *options], check=True)
    for _ in range(2):  # The second build reads the dependencies that the first one found.
        subprocess.run(["cmake", "--build", binary], check=True)
    return binary


@pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja"])
@pytest.mark.parametrize("name", ["all", "test", "Makefile", "my 程序", "-v1.2", AWKWARD])
def test_any_name(tmp_path: Path, name: str, generator: str) -> None:
    if generator == "Ninja" and not shutil.which("ninja"):
        pytest.skip("needs Ninja")
    settings = BuildSettings(name, libraries=("m",), library_dirs=(tmp_path / name,))
    binary = build(tmp_path, settings, "-G", generator, name=name)
    program = binary / (executable_name(settings) if name == "Makefile" else name)
    assert subprocess.check_output([program], encoding="utf-8") == f"{name} 7"


def test_library_without_main(tmp_path: Path) -> None:
    assert (build(tmp_path, BuildSettings("k"), has_main=False) / "libk.a").is_file()


@pytest.mark.parametrize(
    ("option", "present", "absent"),
    [
        ("-DUNWARP_PLAIN_LANES=ON", ["=native", "-DUNWARP_PLAIN_LANES"], "-Og"),
        ("-DUNWARP_NATIVE=OFF", ["-ffp-contract=off"], "=native"),
        ("-DCMAKE_SYSTEM_NAME=Linux", ["-fwrapv"], "=native"),  # Makes it a cross build.
        ("-DCMAKE_BUILD_TYPE=Debug", ["-Og"], "PLAIN_LANES"),
    ],
)
def test_device_flags(tmp_path: Path, option: str, present: list[str], absent: str) -> None:
    settings = BuildSettings("k", fmad=False)
    binary = build(tmp_path, settings, option, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    entries = json.loads((binary / "compile_commands.json").read_bytes())
    (command,) = (entry["command"] for entry in entries if entry["file"].endswith("device.cpp"))
    assert all(flag in command for flag in present)
    assert absent not in command
