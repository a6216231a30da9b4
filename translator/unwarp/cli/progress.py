"""Shows what unwarp is doing, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from unwarp.port import CountedStep
from unwarp.source.rendering import printable

if TYPE_CHECKING:
    from rich.status import Status

_BAR_WIDTH = 30


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Gives a function that sets the line. The line is erased at the end."""
    status: Status | None = None

    def show(step: str) -> None:
        nonlocal status
        if not sys.stderr.isatty():
            return
        from rich.console import Console  # A cached run has no steps, and no time for this.
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        text = Table.grid(padding=(0, 1))
        if isinstance(step, CountedStep):
            bar = ProgressBar(step.total, step.done, width=_BAR_WIDTH)
            text.add_row(Text(step), bar, f"{step.done} of {step.total} files")
        else:
            text.add_row(Text(printable(step)))
        if status is None:
            status = stack.enter_context(Console(stderr=True).status(text))
        status.update(text)

    with ExitStack() as stack:
        yield show
