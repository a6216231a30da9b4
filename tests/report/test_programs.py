"""Which sources make a program. Nothing is parsed here."""

import json
import shlex
from pathlib import Path

import pytest

from unwarp.cli.arguments import parse_arguments
from unwarp.cli.report_programs import find_programs

MAIN = "int main() { %s }\n"


@pytest.fixture
def found_in(write, monkeypatch):
    def find(files, *words):
        monkeypatch.chdir(write(files))
        return find_programs(parse_arguments(["report", *(words or ".")]))

    return find


def commands(report):
    return [program.command.removeprefix("unwarp port ") for program in report.programs]


def codes(report):
    return [(notice.code, notice.severity.value) for notice in report.notices]


def test_sources_join_the_nearest_main_or_a_library(found_in):
    files = {
        "one/app/main.cpp": MAIN % "",
        "one/lib/k.cu": '#include "part.cu"\n',
        "one/lib/part.cu": "",
        "one/app/tested.cpp": f"#ifdef TEST\n{MAIN % ''}#endif\n",
        "many/a.cu": MAIN % "first();",
        "many/b.cu": MAIN % "",
        "many/first.cu": "void first() { second(); }\n",
        "many/second.cu": "void second() {}\n",
        "common/deep/x.cu": 'const char* shader = "void main() {}";\n',
        "common/y.cu": "",
    }
    assert commands(found_in(files)) == [
        "common/deep/x.cu common/y.cu",
        "many/a.cu many/first.cu many/second.cu",
        "many/b.cu",
        "one/app/main.cpp one/app/tested.cpp one/lib/k.cu",
    ]


def test_a_missing_header_is_taken_from_the_nearest_folder_only(found_in):
    files = {
        "a/k.cu": '#include <lib/x.h>\n#include <stdio.h>\n#include "twice.h"\n',
        "a/include/lib/x.h": "",
        "far/lib/x.h": "",
        "compat/stdio.h": "",
        "b/twice.h": "",
        "c/twice.h": "",
    }
    report = found_in(files)
    assert commands(report) == ["a/k.cu -Ia/include"]
    assert codes(report) == [("guessed-include", "warning")]


def test_the_command_survives_a_shell(found_in):
    [program] = found_in({"-$(a) 'b'.cu": ""}, ".", "-DX=a b").programs
    assert shlex.split(program.command) == ["unwarp", "port", "./-$(a) 'b'.cu", "-DX=a b"]


def test_links_that_lead_nowhere_are_noted(found_in, tmp_path):
    (tmp_path / "loop").symlink_to(".")
    (tmp_path / "gone.cu").symlink_to("nowhere.cu")
    (tmp_path / "gone.h").symlink_to("gone.h")
    report = found_in({"k.cu": ""})
    assert commands(report) == ["k.cu"]
    assert {code for code, _ in codes(report)} == {"symlink-loop", "missing-file"}


def test_a_stale_database_costs_only_its_stale_entries(found_in, tmp_path):
    entries = [
        {"directory": str(tmp_path), "file": name, "command": f"nvcc -DN=4 {flags} -c {name}"}
        for name, flags in (("k.cu", ""), ("gone.cu", ""), ("forced.cu", "-include x.h"))
    ]
    files = {
        "k.cu": "",
        "forced.cu": "",
        "new.cu": "",
        "compile_commands.json": json.dumps(entries),
    }
    report = found_in(files, ".", "-p", ".")
    [source] = report.programs[0].options.sources
    assert (source.path, source.macro_flags) == (Path.cwd() / "k.cu", ("-DN=4",))
    assert codes(report) == [
        ("not-in-database", "warning"),
        ("bad-compile-commands", "error"),
        ("unsupported-flag", "error"),
    ]
