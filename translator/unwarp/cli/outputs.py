"""Guards the files that a command writes."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from unwarp.source.diagnostics import Diagnostic, InvalidInputError
from unwarp.source.rendering import display_path

_SOURCE_SUFFIXES = (".h", ".hpp", ".cuh", ".cu", ".xpu", ".c", ".cc", ".cpp", ".cxx")


def require_not_input(
    path: Path, inputs: Iterable[str | Path], *, may_be_code: bool = False
) -> None:
    """Unless it `may_be_code`, any file with a source's suffix is taken for an input."""
    is_source = not may_be_code and path.suffix in _SOURCE_SUFFIXES and path.exists()
    if is_source or os.path.realpath(path) in map(os.path.realpath, inputs):
        message = f"'{display_path(path)}' is an input, and would be overwritten"
        raise InvalidInputError(Diagnostic("output-overwrites-input", message, "choose another"))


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
