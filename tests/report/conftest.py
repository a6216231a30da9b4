"""Fixtures that make reports in this process."""

import json
from pathlib import Path

import pytest

from unwarp.cli.arguments import parse_arguments
from unwarp.cli.report_programs import find_programs
from unwarp.report.formats.document import as_json
from unwarp.report.model import Report
from unwarp.report.scheduling import analyse_programs

# Markup of HTML, Markdown, SARIF and the shell, as a file's name and as a line of its text.
ODD_NAME = "<img src=x onerror=alert(1)> | `a` [b](c) @d $(e).cu"
ODD_TEXT = "</script><b id=planted>*x*</b> | [link](page) {0} &amp;"


def analysed(*words) -> Report:
    report = find_programs(parse_arguments(["report", *map(str, words)]))
    analyse_programs(report.programs, report.targets, lambda step: None, with_listings=True)
    return report


@pytest.fixture(scope="session")
def project() -> Report:
    return analysed(Path(__file__).parent / "project")


@pytest.fixture(scope="session")
def document(project):
    return json.loads(as_json(project))


@pytest.fixture(scope="session")
def odd(tmp_path_factory):
    """A report whose file names, source lines and messages are full of markup."""
    folder = tmp_path_factory.mktemp("odd")
    (folder / ODD_NAME).write_text(f"__global__ void k(int* p) {{ *p = 1; }}  // {ODD_TEXT}\n")
    (folder / "refused.cu").write_text(f"__global__ void r() {{\n#error {ODD_TEXT}\n}}\n")
    return analysed(folder, "-t", "cpu"), ODD_NAME, ODD_TEXT


@pytest.fixture
def write(tmp_path):
    def write_files(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode())
        return tmp_path

    return write_files


@pytest.fixture
def report_of(write):
    """The JSON of a report on some files, for the CPU unless `words` name targets."""

    def make(files, *words):
        return json.loads(as_json(analysed(write(files), *(words or ("-t", "cpu")))))

    return make
