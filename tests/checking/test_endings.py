"""Programs that crash, hang or give up get a diagnostic that says where."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent / "programs" / "endings.cu"
PATIENCE = ("--timeout", "3")  # Only for programs that never end.


def marked_line(way):
    lines = SOURCE.read_text().splitlines()
    return next((n for n, line in enumerate(lines, 1) if line.endswith(f"// {way}")), None)


@pytest.mark.parametrize(
    ("way", "code", "cause", "verdicts"),
    [
        ("early_exit", "nothing-checked", "no launch could be compared", {"fill": "not checked"}),
        ("failure", "program-failed", "status 7", {"fill": "agrees"}),
        ("host_crash", "crash", "in host code, on reaching address 0x0", {"fill": "agrees"}),
        ("exception", "crash", "SIGABRT (Aborted) in host code", {}),
        ("host_overflow", "crash", "in host code, when its stack overflowed", {}),
        ("killed", "crash", "SIGKILL", {"fill": "agrees"}),
        ("deadlock", "deadlock", "every thread of the program waits", {}),
        ("host_hang", "timeout", "after 3 s, in host code", {}),
        ("kernel_crash", "crash", "in 'follow', at thread (0, 0, 0)", {"follow": "faulty"}),
        ("kernel_overflow", "crash", "its stack overflowed", {"recurse": "faulty"}),
        ("kernel_hang", "timeout", "in 'spin', at thread (0, 0, 0)", {"spin": "stopped"}),
        ("assertion", "device-fault", "launch 1 of 'insist'", {"insist": "faulty"}),
    ],
)
def test_an_early_end_is_explained(checked, way, code, cause, verdicts):
    result = checked(SOURCE, *PATIENCE * (code == "timeout"), "--", way)
    assert (result.status, result.error["code"]) == (1, code)
    assert cause in result.error["message"]
    assert verdicts.items() <= result.verdicts.items()
    if line := marked_line(way):
        assert f"endings.cu:{line}" in result.stderr


def test_a_port_that_alone_ends_early_is_blamed(checked, ported):
    tree = ported(SOURCE, "-DPLANTED")
    crash = checked(SOURCE, "--ported", tree, "--", "port_crash")
    assert "in the port of 'follow'" in crash.error["message"]
    assert crash.error["file"] == str(tree / "src/endings.device.cpp")
    assert crash.verdicts["follow"] == "differs"

    stop = checked(SOURCE, "--ported", tree, "--", "port_exit")
    assert "error[barrier-divergence]" in stop.error["message"]
    assert stop.verdicts["part"] == "differs"


def test_the_program_gets_the_input(checked):
    result = checked(SOURCE, "--", "input", stdin="q")
    assert (result.status, result.stdout.splitlines()[-1]) == (0, "read q")


def test_a_tolerance_must_name_something(checked):
    result = checked(SOURCE, "--tolerance", "fill.x=1", "--", "input")
    assert (result.status, result.error["code"]) == (2, "bad-usage")


def test_run_keeps_the_status_and_stops_a_hang(unwarp):
    assert unwarp("run", SOURCE, "--timeout", "600", "--", "failure").returncode == 7
    result = unwarp("run", SOURCE, *PATIENCE, "--", "kernel_hang")
    assert result.returncode == 1
    assert "error[timeout]" in result.stderr
    assert "in the port of 'spin'" in result.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_process_and_no_old_report(tmp_path, number):
    (report := tmp_path / "r.json").write_text('{"passed": true}')
    command = [sys.executable, "-m", "unwarp", "check", SOURCE, "--json", report, "--", "host_hang"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # A shell may have ignored it.
    ) as check:
        assert check.stdout.readline() != check.stdout.readline()  # The program and its child.
        check.send_signal(number)
        assert check.stdout.read() == b""  # It ends once every holder of the pipe has.
    assert check.returncode == 128 + number
    assert report.read_text() == ""
