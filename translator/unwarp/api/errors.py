"""The exceptions and warnings that Python callers see."""

import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import FrameType

from unwarp.source.diagnostics import Diagnostic, PortError
from unwarp.source.rendering import render


class BuildError(Exception):
    """Sources cannot be translated, built or loaded. The text is what the command would print."""

    __module__ = "unwarp"
    code: str
    """The stable code of the first diagnostic, such as "invalid-source"."""


class BuildWarning(UserWarning):
    """A diagnostic that does not stop the build, such as "fiber-fallback"."""

    __module__ = "unwarp"


class KernelError(RuntimeError):
    """A kernel failed an assertion, trapped, or could not go on. Its module still works."""

    __module__ = "unwarp"


def build_error(*diagnostics: Diagnostic) -> BuildError:
    error = BuildError("\n".join(map(render, diagnostics)))
    error.code = diagnostics[0].code
    return error


@contextmanager
def as_build_errors() -> Iterator[None]:
    try:
        yield
    except PortError as error:
        raise build_error(*error.diagnostics) from None


def warn_of(diagnostics: Iterable[Diagnostic]) -> None:
    """The warnings are attributed to the user's call."""
    level, frame = 1, sys._getframe()
    while frame.f_back is not None and _is_ours(frame):
        level, frame = level + 1, frame.f_back
    for diagnostic in diagnostics:
        warnings.warn(render(diagnostic), BuildWarning, stacklevel=level)


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("unwarp.")
