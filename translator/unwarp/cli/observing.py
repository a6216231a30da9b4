"""What the commands that observe a running program have in common."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from unwarp.check.harness import Harness, prepared
from unwarp.cli.nvcc_flags import absolute
from unwarp.cli.progress import progress_line
from unwarp.cli.request import Request
from unwarp.source.diagnostics import Diagnostic, InvalidInputError
from unwarp.source.rendering import display_path, print_diagnostics

_SOURCE_SUFFIXES = (".h", ".hpp", ".cuh", ".cu", ".xpu", ".c", ".cc", ".cpp", ".cxx")


def show(diagnostic: Diagnostic) -> None:
    print_diagnostics([diagnostic])


@contextmanager
def harness_for(
    request: Request, *, sanitize: bool = False, tree: Path | None = None, is_quiet: bool = False
) -> Iterator[Harness]:
    with ExitStack() as stack:
        with progress_line() as progress:
            harness = stack.enter_context(
                prepared(request.options, request.settings, progress, sanitize=sanitize, tree=tree)
            )
        print_diagnostics(() if is_quiet else harness.warnings)
        yield harness


def output_path(name: str, request: Request, other_input: str | None = None) -> Path:
    """Finds fault with it now, rather than after a long run."""
    path = absolute(Path.cwd(), name)
    inputs = [other_input, *(source.path for source in request.options.sources)]
    is_source = path.suffix in _SOURCE_SUFFIXES and path.exists()
    if is_source or os.path.realpath(path) in map(os.path.realpath, filter(None, inputs)):
        message = f"'{display_path(path)}' is an input, and would be overwritten"
        raise InvalidInputError(Diagnostic("output-overwrites-input", message, "choose another"))
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        is_new = not os.path.lexists(path)
        path.open("ab").close()
        if is_new:
            path.unlink()
    return path


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        message = f"cannot write '{display_path(path)}': {error.strerror}"
        remedy = "name a file in a writable folder with free space"
        raise InvalidInputError(Diagnostic("cannot-write-output", message, remedy)) from None
