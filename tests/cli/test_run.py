import os
import pty
import signal
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pytest

Command = Callable[..., subprocess.CompletedProcess[str]]


def write_program(body: str, head: str = "") -> None:
    main = f"int main(int argc, char** argv) {{ {body} }}"
    Path("k.cu").write_text(f"#include <stand_in.h>\n{head}\n{main}\n")


def translations() -> int:
    return len(Path("translations.log").read_text().splitlines())


def test_program_gets_arguments_and_streams(stand_in: Command) -> None:
    write_program('printf("%s|%s|%c", argv[1], argv[3], getchar()); return 7;')
    result = stand_in("run", "k.cu", "--", "--help", "--", "a b", stdin="x")
    assert (result.returncode, result.stdout, result.stderr) == (7, "--help|a b|x", "")


def test_program_dies_of_its_signal(stand_in: Command) -> None:
    write_program("raise(SIGPIPE);", "#include <signal.h>")
    assert stand_in("run", "k.cu").returncode == -signal.SIGPIPE


def test_cached_run_repeats_warnings_and_imports_little(stand_in: Command) -> None:
    write_program("int v; return cudaRuntimeGetVersion(&v);", "// WARN")
    first = stand_in("run", "k.cu")
    Path("k.cu").touch()
    second = stand_in("run", "k.cu", PYTHONPROFILEIMPORTTIME="1")
    assert (first.returncode, second.returncode, translations()) == (0, 0, 1)
    assert first.stderr.startswith("k.cu:1:1: warning[slow]: it is slow\n")
    assert first.stderr in second.stderr
    imported = {line.split("|")[-1].strip() for line in second.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"clang", "lark", "jinja2", "rich", "cffi", "filelock"}


def test_header_edit_that_keeps_size_and_time(stand_in: Command) -> None:
    write_program("return N;", '#include "n.h"')
    header = Path("n.h")
    for value in (1, 2):
        header.write_text(f"#define N {value}\n")
        os.utime(header, (1, 1))
        assert stand_in("run", "k.cu").returncode == value


def test_new_header_hides_the_old_one(stand_in: Command) -> None:
    write_program("return N;", '#include "n.h"')
    Path("inc").mkdir()
    for value, header in enumerate(["inc/n.h", "n.h"], start=1):
        Path(header).write_text(f"#define N {value}\n")
        assert stand_in("run", "k.cu", "-Iinc").returncode == value


def test_system_header_edit(stand_in: Command) -> None:
    write_program("return N;", "#include <n.h>")
    Path("a $#b").mkdir()
    for value in (1, 22):
        Path("a $#b/n.h").write_text(f"#define N {value}\n")
        assert stand_in("run", "k.cu", CPATH=str(Path("a $#b").absolute())).returncode == value
    stand_in("run", "k.cu", CPATH=str(Path("a $#b").absolute()))
    assert translations() == 2


def test_edit_during_the_build_is_not_cached(stand_in: Command) -> None:
    write_program('printf("EDIT_ME");')
    assert [stand_in("run", "k.cu").stdout for _ in range(2)] == ["EDIT_ME", "edited"]


def test_static_library_change(stand_in: Command) -> None:
    write_program("return n();", 'extern "C" int n();')
    for value in (1, 2):
        Path("n.c").write_text(f"int n(void) {{ return {value}; }}")
        subprocess.run("cc -c n.c && ar rcs libn.a n.o", shell=True, check=True)
        assert stand_in("run", "k.cu", "-L.", "-ln", "-lcudart").returncode == value


def test_flags_reach_the_compiler_and_the_key(stand_in: Command) -> None:
    write_program('printf("%s %s %d", TEXT, lanes(), (char)-1 < 0);')
    first = stand_in("run", "k.cu", '-DTEXT="a; b"', "-Xcompiler", "-fsigned-char")
    second = stand_in("run", "k.cu", '-DTEXT="c"', "--lanes=plain", "-Xcompiler=-funsigned-char")
    assert (first.stdout, second.stdout) == ("a; b native 1", "c plain 0")


def test_only_changed_units_are_compiled_again(stand_in: Command) -> None:
    wrapper = Path("logging c++").absolute()
    wrapper.write_text('#!/bin/sh\necho "$@" >> compiler.log\nexec c++ "$@"\n')
    wrapper.chmod(0o755)
    Path("old.c").write_text("old(class) { return abs(class); }")
    for value in (1, 2):
        write_program(f"return old(-{value});", 'extern "C" int old(int);')
        assert stand_in("run", "k.cu", "old.c", CXX=str(wrapper)).returncode == value
    log = Path("compiler.log").read_text()
    assert [log.count(f"/{unit}.cpp") for unit in ("k", "device", "version")] == [2, 1, 1]


def test_concurrent_runs_build_once(stand_in: Command, stand_in_command: list[str]) -> None:
    write_program("return 5;")
    env = os.environ | {"UNWARP_CACHE_DIR": "my: cache, 缓存"}
    runs = [subprocess.Popen([*stand_in_command, "run", "k.cu"], env=env) for _ in range(4)]
    assert ([run.wait() for run in runs], translations()) == ([5] * 4, 1)


@pytest.mark.parametrize("lost", ["bin/k", "*.so", "record.json"])
def test_damaged_cache_is_rebuilt(stand_in: Command, lost: str) -> None:
    write_program("int v; cudaRuntimeGetVersion(&v); return v + 4;")
    stand_in("run", "k.cu", UNWARP_CACHE_DIR="cache")
    for file in Path("cache").rglob(lost):
        file.write_bytes(b"")
    assert stand_in("run", "k.cu", UNWARP_CACHE_DIR="cache").returncode == 5
    assert translations() == 2


def test_interrupted_build_is_quiet_and_leaves_no_trap(stand_in: Command) -> None:
    wrapper = Path("wrapper").absolute()
    wrapper.write_text(
        '#!/bin/sh\ncase "$*" in *k.cpp*) [ "$STOP" ] && kill -TERM $PPID && exit 1;; esac\n'
        'exec c++ "$@"\n'
    )
    wrapper.chmod(0o755)
    write_program("return 5;")
    stopped = stand_in("run", "k.cu", CXX=str(wrapper), STOP="1")
    assert (stopped.returncode, stopped.stderr) == (128 + signal.SIGTERM, "")
    assert stand_in("run", "k.cu", CXX=str(wrapper)).returncode == 5


def test_progress_shows_on_a_terminal(stand_in: Command, stand_in_command: list[str]) -> None:
    write_program('printf("out");')
    ours, theirs = pty.openpty()
    command, env = [*stand_in_command, "run", "k.cu"], os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env=env) as run:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # How Linux reports the end of a terminal's output.
            while chunk := os.read(ours, 4096):
                shown += chunk
        os.close(ours)
        assert run.communicate()[0] == b"out"
    assert b"Linking" in shown


@pytest.mark.parametrize(
    ("text", "env", "status", "expected"),
    [
        ("\nint main() { nope; }", {}, 2, "k.cu:2:14: error[host-compile-failed]"),
        ("int f(); int main() { f(); }", {}, 2, "error[link-failed]"),
        ("int f();", {}, 2, "error[no-main]"),
        ("REFUSE", {}, 3, "k.cu:1:1: error[refused]"),
        ("int main() {}", {"CXX": "no-such++"}, 2, "'no-such++', named by CXX, was not found"),
        ("int main() {}", {"CXX": "", "PATH": ""}, 2, "apt install g++"),
        ("int main() {}", {"CXX": "false"}, 2, "does not work"),
        ("int main() {}", {"UNWARP_CACHE_DIR": "k.cu"}, 2, "error[cache-unusable]"),
    ],
)
def test_failures(
    stand_in: Command, text: str, env: dict[str, str], status: int, expected: str
) -> None:
    Path("k.cu").write_text(text)
    result = stand_in("run", "k.cu", **env)
    assert (result.returncode, result.stdout) == (status, "")
    assert expected in result.stderr


def test_compiler_warnings_show_when_asked_for(stand_in: Command) -> None:
    write_program("int unused;")
    assert "unused" in stand_in("run", "k.cu", "-Xcompiler", "-Wall").stderr
