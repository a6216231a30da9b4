"""`unwarp run`: ports and builds a program, and then becomes it."""

import os
import signal
from pathlib import Path
from typing import NoReturn

from unwarp.build.programs import Job, Made, Recipe
from unwarp.cli.progress import progress_line
from unwarp.cli.request import Request
from unwarp.products import build, usable_cache
from unwarp.source.rendering import print_diagnostics


def run_command(request: Request, program_arguments: list[str]) -> NoReturn:
    recipe = Recipe("executable", _make_executable)
    with progress_line() as progress:
        program = build(request.options, request.settings, recipe, progress)
    print_diagnostics(program.warnings)
    with usable_cache():
        _become(program.product, program_arguments)


def _make_executable(job: Job) -> Made:
    from unwarp.build.linking import make_executable

    return make_executable(job)


def _become(executable: Path, arguments: list[str]) -> NoReturn:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execv(executable, [str(executable), *arguments])
    except OSError as error:
        raise OSError(error.errno, error.strerror, executable) from None
