"""Users' hthreads sources, and the build with the vendor's toolchain."""

import subprocess
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from unwarp.build.flags import BuildSettings
from unwarp.build.tree import tree_files, write_files
from unwarp.pipeline.hthreads_outline import outline
from unwarp.port import Port

Run = Callable[..., subprocess.CompletedProcess[str]]
HOST = """
#include "hthread_host.h"
int side(void) { return 1; }
int main(void) {
  hthread_dev_open(0);
  hthread_dat_load(0, "k.dev.dat");
  return hthread_group_wait(hthread_group_create(0, 1, "k", 0, 0, 0));
}
"""


def run(unwarp: Run, folder: Path, device: str) -> subprocess.CompletedProcess[str]:
    (folder / "host.c").write_text(HOST)
    (folder / "k.dev.c").write_text(f'#include "hthread_device.h"\n{device}')
    return unwarp("run", "-t", "mt3000", "host.c", "k.dev.c")


def test_assembly_is_refused_at_its_line(unwarp: Run, tmp_path: Path) -> None:
    device = """#include <stdio.h>
    #define NOP __asm__ volatile("SNOP 1")
    __global__ void k(void) {
      asm volatile("" ::: "memory");
    #if 0
      asm("SNOP 2");
    #endif
      NOP;
    }"""
    result = run(unwarp, tmp_path, device)
    (error,) = [line for line in result.stderr.splitlines() if "error[" in line]
    assert result.returncode == 3
    assert error.startswith("k.dev.c:9:")
    assert "[unsupported-assembly]: the emulator cannot run inline MT-3000 assembly" in error


def test_device_keeps_its_own_first_function(unwarp: Run, tmp_path: Path) -> None:
    device = 'int side(void) { return 2; } __global__ void k() { hthread_printf("%d", side()); }'
    result = run(unwarp, tmp_path, device)
    assert (result.stdout, result.stderr) == ("2", "")


def test_missing_header_is_invalid_source(unwarp: Run, tmp_path: Path) -> None:
    result = run(unwarp, tmp_path, '#include "absent.h"\n')
    assert result.returncode == 2
    assert "k.dev.c:2:10: error[invalid-source]" in result.stderr


def test_gsm_holds_six_mebibytes(unwarp: Run, tmp_path: Path) -> None:
    kernel = "__global__ void k(void) { all[0] = 1; }"
    assert run(unwarp, tmp_path, f"__gsm__ char all[6 << 20]; {kernel}").returncode == 0
    result = run(unwarp, tmp_path, f"__gsm__ char all[6 << 20], more[1]; {kernel}")
    assert result.returncode == 3
    assert "error[gsm-exceeded]" in result.stderr


def test_outline_finds_kernels_and_symbols() -> None:
    found = outline("""# 1 "k.c"
    typedef struct { int x; } point; struct tag { int y; }; extern int elsewhere; static int own;
    int a = 1, b[2] = {1, 2}, (*handler)(int), prototype(int);
    point origin = (point){0};
    __global__ void declared(int n);
    void declared(int n) { }
    static __global__ int hidden(register unsigned long n, lvector float v,
                                 point *p, float m[n][n]) { }
    double plain(void) { return 0; }
    """)
    assert found.symbols == ("a", "b", "handler", "origin", "declared", "plain")
    assert [(k.name, k.span.line, k.parameter_types) for k in found.kernels] == [
        ("declared", 5, ("int",)),
        ("hidden", 6, ("unsigned long", "lvector float", "void *", "void *")),
    ]


# Each stands in for a tool: it writes its command, and then its inputs, to its output.
COMPILER = """#!/bin/sh
for word; do output=$word; done
echo "$(basename "$0") $*" > "$output"
for word; do case $word in "$output") ;; *.o) cat "$word" >> "$output";; esac; done
"""
MAKEDAT = '#!/bin/sh\ncp "$2" "${2%.out}.dat"\n'


def test_vendor_build_links_all_device_files_into_one_image(tmp_path: Path) -> None:
    sdk, tree, build = tmp_path / "sdk", tmp_path / "tree", tmp_path / "build"
    tools = {"gcc": COMPILER, "ld": COMPILER, "makedat": MAKEDAT}
    files = {f"dsp_compiler/bin/MT-3000-{tool}": text for tool, text in tools.items()}
    files |= {f"dsp_compiler/lib/{name}lib3000.a": "" for name in "sv"}
    files |= {
        f"hthreads/lib/{name}": ""
        for name in ("libhthread_host.a", "libhthread_device.a", "dsp.lds")
    }
    files["hthreads/include/hthread_host.h"] = ""
    write_files(sdk, {PurePosixPath(name): text.encode() for name, text in files.items()})
    for tool in (sdk / "dsp_compiler/bin").iterdir():
        tool.chmod(0o755)
    units = (PurePosixPath("src/a.dev.c"), PurePosixPath("src/b.dev.c"))
    port = Port(dict.fromkeys(units, b""), (), units, True, (), (), (), ())
    write_files(tree, tree_files(port, BuildSettings("demo", target="mt3000")))

    options = [f"-DUNWARP_VENDOR_SDK={sdk}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    subprocess.run(["cmake", "-S", str(tree), "-B", str(build), *options], check=True)
    subprocess.run(["cmake", "--build", str(build), "--target", "demo_image"], check=True)

    link, *compilations = (build / "kernels.dat").read_text().splitlines()
    assert f"-T{sdk}/hthreads/lib/dsp.lds" in link
    for unit, command in zip(units, compilations, strict=True):
        assert {"-fenable-m3000", f"{tree}/{unit}", f"-I{sdk}/hthreads/include"} <= {
            *command.split()
        }
        assert "mt3000/sdk" not in command
    host_commands = (build / "compile_commands.json").read_text()
    assert f"{build}/kernels.dat" in host_commands
    assert "mt3000/emulator" not in host_commands
