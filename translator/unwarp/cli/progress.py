"""Shows what unwarp is doing, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from unwarp.source.rendering import printable

if TYPE_CHECKING:
    from rich.status import Status


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Gives a function that sets the line. The line is erased at the end."""
    status: Status | None = None

    def show(step: str) -> None:
        nonlocal status
        if not sys.stderr.isatty():
            return
        from rich.console import Console  # A cached run has no steps, and no time for this.
        from rich.text import Text

        text = Text(printable(step))
        if status is None:
            status = stack.enter_context(Console(stderr=True).status(text))
        status.update(text)

    with ExitStack() as stack:
        yield show
