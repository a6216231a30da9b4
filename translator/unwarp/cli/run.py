"""`unwarp run`: ports and builds a program, and then becomes it."""

import errno
import os
import signal
from pathlib import Path
from typing import NoReturn

from unwarp.build.cache import Cache, cache_folder
from unwarp.build.programs import obtain_program
from unwarp.cli.progress import progress_line
from unwarp.cli.request import Request
from unwarp.port import Port
from unwarp.source.diagnostics import Diagnostic, InvalidInputError
from unwarp.source.rendering import print_diagnostics


def run_command(request: Request, program_arguments: list[str]) -> NoReturn:
    cache = Cache(cache_folder())
    try:
        with progress_line() as progress:

            def port() -> Port:
                from unwarp.pipeline import translate  # Loads libclang.

                return translate(request.options, progress)

            program = obtain_program(cache, request.options, request.settings, port, progress)
        print_diagnostics(program.warnings)
        _become(program.executable, program_arguments)
    except OSError as error:
        if not _is_about(error, cache.folder):
            raise
        message = f"cannot use the cache in '{cache.folder}': {error.strerror}"
        remedy = "set UNWARP_CACHE_DIR to a writable folder with free space, where programs may run"
        raise InvalidInputError(Diagnostic("cache-unusable", message, remedy)) from None


def _become(executable: Path, arguments: list[str]) -> NoReturn:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execv(executable, [str(executable), *arguments])
    except OSError as error:
        raise OSError(error.errno, error.strerror, executable) from None


def _is_about(error: OSError, folder: Path) -> bool:
    if error.filename is None:
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.ENOLCK)
    path = Path(os.fsdecode(error.filename))
    return path.is_relative_to(folder) or folder.is_relative_to(path)
