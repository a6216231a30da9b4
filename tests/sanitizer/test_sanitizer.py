"""The sanitizer, and the reference's lockstep and deadlock reports. The programs hold the cases."""

import re
from collections.abc import Callable
from pathlib import Path
from subprocess import CompletedProcess

import pytest

Unwarp = Callable[..., CompletedProcess[str]]

HERE = Path(__file__).parent
CONFORMANCE = HERE.parent / "conformance"
TWO_THREADS = {"UNWARP_THREADS": "2"}

_MARK = re.compile(r'// (\w+\[[\w-]+\]) "(.*)"(?: (-?\d+))?$')
_FINDING = re.compile(r"^\S+:(\d+):\d+: (\w+\[[\w-]+\]): (.*(?:\n .*)*)", re.MULTILINE)


def findings(result: CompletedProcess[str]) -> list[tuple[int, str, str]]:
    """The line, the label and the text of each, without the excerpt."""
    return [
        (int(line), label, re.sub(r"\n[ \d]+\|.*", "", text))
        for line, label, text in _FINDING.findall(result.stderr)
        if label != "warning[fiber-fallback]"
    ]


def line_with(program: Path, text: str) -> int:
    lines = program.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def test_each_fault_is_reported_once(unwarp: Unwarp) -> None:
    program = HERE / "faults.cu"
    # With one OS thread, it is certain which of two blocks comes second.
    result = unwarp("run", "--sanitize", program, env={"UNWARP_THREADS": "1"})
    lines = enumerate(program.read_text().splitlines(), 1)
    marks = {number: mark for number, line in lines if (mark := _MARK.search(line))}
    found = findings(result)
    assert sorted(each[:2] for each in found) == [(n, mark[1]) for n, mark in marks.items()]
    for line, _, text in found:
        _, words, distance = marks[line].groups()
        assert words in text
        assert distance is None or f"faults.cu:{line + int(distance)}" in text
    assert result.returncode == 1
    assert result.stdout.endswith("went on\n")


@pytest.mark.parametrize(
    ("case", "mark", "code", "words"),
    [
        ("null", "pointer", "invalid-pointer", "in[1], through a null pointer"),
        ("stack", "pointer", "invalid-pointer", "in[1], which is the host's memory"),
        ("heap", "pointer", "invalid-pointer", "in[1], which is the host's memory"),
        ("static", "pointer", "invalid-pointer", "in[1], which is the host's memory"),
        ("underflow", "underflow", "out-of-bounds", "the shared variable 's'"),
        ("free", "free", "invalid-pointer", "freed already"),
    ],
)
def test_fatal_fault(unwarp: Unwarp, case: str, mark: str, code: str, words: str) -> None:
    program = HERE / "faults.cu"
    result = unwarp("run", "--sanitize", program, "--", case)
    [(line, label, text)] = findings(result)
    assert (line, label) == (line_with(program, f"fatal: {mark}"), f"error[{code}]")
    assert words in text
    assert result.returncode == 1


def test_look_alikes_are_silent(unwarp: Unwarp) -> None:
    result = unwarp("run", "--sanitize", HERE / "look_alikes.cu", env=TWO_THREADS)
    assert (findings(result), result.stdout, result.returncode) == ([], "PASS\n", 0)


@pytest.mark.parametrize("program", sorted(CONFORMANCE.glob("faulty/*.cu")), ids=lambda p: p.stem)
def test_faulty_conformance_program(unwarp: Unwarp, program: Path) -> None:
    code = re.findall(r"// FAULT: (\S+)", program.read_text())[0]
    result = unwarp("run", "--sanitize", program)
    expected = (line_with(program, "// FAULT:"), f"error[{code}]")
    assert [each[:2] for each in findings(result)] == [expected]
    assert result.returncode == 1


def test_lockstep_gets_one_warning(unwarp: Unwarp) -> None:
    result = unwarp("run", "--sanitize", HERE / "lockstep.cu")
    assert [label for _, label, _ in findings(result)] == ["warning[race]"]
    assert (result.stdout, result.returncode) == ("PASS\n", 0)


@pytest.mark.parametrize(
    ("case", "command"),
    [
        ("grid", ("check",)),
        ("lock", ("check",)),
        ("warp", ("check",)),
        ("lock", ("run", "--sanitize", "-DVOLATILE")),
        ("flag", ("run", "--sanitize", "-DVOLATILE")),
    ],
)
def test_deadlock(unwarp: Unwarp, case: str, command: tuple[str, ...]) -> None:
    program = HERE / "deadlocks.cu"
    result = unwarp(*command, program, "--", case, env=TWO_THREADS)
    expected = (line_with(program, f"fatal: {case}"), "error[deadlock]")
    assert [each[:2] for each in findings(result)] == [expected]
    assert result.returncode == 1


def test_waiting_is_no_deadlock(unwarp: Unwarp) -> None:
    result = unwarp("check", HERE / "deadlocks.cu", "--", "slow", env=TWO_THREADS)
    assert result.returncode == 0, result.stderr
