"""`unwarp report`: tells what a port would do, without building anything."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from itertools import product
from pathlib import Path

from unwarp.check.trial import Policy
from unwarp.cli.arguments import usage_error
from unwarp.cli.observing import output_path
from unwarp.cli.outputs import writing
from unwarp.cli.progress import progress_line
from unwarp.cli.report_programs import find_programs
from unwarp.cli.request import Request
from unwarp.report.formats.document import as_json
from unwarp.report.formats.markdown import as_markdown
from unwarp.report.formats.page import as_html
from unwarp.report.formats.sarif import as_sarif
from unwarp.report.formats.text import as_text, verdict_screen
from unwarp.report.formats.timeline import as_timeline
from unwarp.report.model import Program, Report, Status
from unwarp.report.running import run_program
from unwarp.report.scheduling import analyse_programs
from unwarp.source.diagnostics import Severity

Writer = Callable[[Report], str]

_WRITERS: dict[str, Writer] = {
    "text": as_text,
    "json": as_json,
    "html": as_html,
    "md": as_markdown,
    "sarif": as_sarif,
}
_SUFFIXES = {f".{name}": name for name in _WRITERS} | {".htm": "html", ".markdown": "md"}


def report_command(arguments: Namespace) -> int:
    _require_sense(arguments)
    with progress_line() as progress:
        progress("Finding the sources")
        report = find_programs(arguments)
        files = _files_to_write(arguments, report)
        with_listings = as_html in files.values() or arguments.format == "html"
        analyse_programs(report.programs, report.targets, progress, with_listings=with_listings)
        if arguments.run:
            _run(report, arguments, progress)
    for path, write in files.items():
        with writing(path):
            path.write_text(write(report), encoding="utf-8", errors="backslashreplace")
    if arguments.outputs:
        print(verdict_screen(report), file=sys.stderr)
    elif arguments.format in (None, "text"):
        print(as_text(report, verdict_last=sys.stdout.isatty()), end="", flush=True)
    else:
        sys.stdout.buffer.write(
            _WRITERS[arguments.format](report).encode(errors="backslashreplace")
        )
        sys.stdout.buffer.flush()
    if arguments.fail_on is None:
        return 0
    failing = list(Severity)[list(Severity).index(Severity(arguments.fail_on)) :]
    return int(any(found.severity in failing for found in report.diagnostics()))


def _require_sense(arguments: Namespace) -> None:
    for words, is_given in (
        ("arguments after '--'", arguments.program_arguments),
        ("--timeline", arguments.timeline is not None),
        ("--timeout", arguments.timeout),
        ("--max-launches", arguments.max_launches),
    ):
        if is_given and not arguments.run:
            raise usage_error(f"only a run has a use for {words}", "add --run")
    if "" in (*arguments.outputs, arguments.timeline, *arguments.sources):
        raise usage_error("a path is empty", "name a path, or leave it out")
    if arguments.format and len(arguments.outputs) > 1:
        raise usage_error("--format is for one file", "leave it out: each suffix names a format")


def _files_to_write(arguments: Namespace, report: Report) -> dict[Path, Writer]:
    """Finds fault with them now, rather than after a long analysis."""
    wanted = [(name, _WRITERS[arguments.format or _format_of(name)]) for name in arguments.outputs]
    wanted += [(arguments.timeline, as_timeline)] if arguments.timeline else []
    first = Request(report.programs[0].options, report.programs[0].settings, ())
    database = arguments.database
    if database is not None and Path(database).is_dir():
        database = str(Path(database, "compile_commands.json"))
    paths = [output_path(name, first, database) for name, _ in wanted]
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise usage_error("two outputs name the same file", "give each a file of its own")
    return {path: write for path, (_, write) in zip(paths, wanted, strict=True)}


def _format_of(name: str) -> str:
    is_sarif = name.lower().endswith(".sarif.json")
    return "sarif" if is_sarif else _SUFFIXES.get(Path(name).suffix.lower(), "text")


def _run(report: Report, arguments: Namespace, progress: Callable[[str], None]) -> None:
    policy = Policy(max_launches=arguments.max_launches, timeout=arguments.timeout, is_silent=True)
    report.has_run = True

    def run(program: Program, target: str) -> None:
        def show(step: str) -> None:
            progress(f"{program.name} on {target}: {step}")

        run_program(program, target, policy, arguments.program_arguments, show)

    for program, target in product(report.programs, report.targets):
        if program.findings.kernels and program.status(target) is not Status.BLOCKED:
            run(program, target)
