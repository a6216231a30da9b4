"""Fixtures that run `unwarp check`, and read its reports."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pytest


@dataclass
class Checked:
    status: int
    stdout: str
    stderr: str
    report: dict
    junit: ElementTree.Element

    @property
    def kernels(self):
        return {kernel["name"]: kernel for kernel in self.report["kernels"]}

    @property
    def verdicts(self):
        return {name: kernel["verdict"] for name, kernel in self.kernels.items()}

    @property
    def errors(self):
        return [found for found in self.report["diagnostics"] if found["severity"] == "error"]

    @property
    def error(self):
        """The only one."""
        assert len(self.errors) == 1, self.stderr
        return self.errors[0]

    @property
    def warnings(self):
        found = self.report["diagnostics"]
        return {each["code"]: each["message"] for each in found if each["severity"] == "warning"}


@pytest.fixture
def programs():
    return Path(__file__).parent / "programs"


@pytest.fixture
def checked(unwarp, tmp_path):
    """Runs a check, whose exit status and two reports must tell the same story."""

    def run(*arguments, **settings):
        done = unwarp("check", "--json", "r.json", "--junit", "r.xml", *arguments, **settings)
        assert "Traceback" not in done.stderr, done.stderr
        report = json.loads((tmp_path / "r.json").read_bytes())
        junit = ElementTree.parse(tmp_path / "r.xml").getroot()
        assert report["passed"] == (done.returncode == 0)
        assert report["passed"] == (junit.get("failures") == junit.get("errors") == "0")
        return Checked(done.returncode, done.stdout, done.stderr, report, junit)

    return run


@pytest.fixture
def ported(unwarp, tmp_path):
    """Ports a program into `tree`."""

    def port(*arguments):
        shutil.rmtree(tmp_path / "tree", ignore_errors=True)
        done = unwarp("port", "-o", "tree", *arguments)
        assert done.returncode == 0, done.stderr
        return tmp_path / "tree"

    return port
