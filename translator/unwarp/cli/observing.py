"""What the commands that observe a running program have in common."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from unwarp.check.harness import Harness, prepared
from unwarp.cli.nvcc_flags import absolute
from unwarp.cli.outputs import require_not_input, writing
from unwarp.cli.progress import progress_line
from unwarp.cli.request import Request
from unwarp.source.diagnostics import Diagnostic
from unwarp.source.rendering import print_diagnostics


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
    require_not_input(path, filter(None, inputs))
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        is_new = not os.path.lexists(path)
        path.open("ab").close()
        if is_new:
            path.unlink()
    return path
