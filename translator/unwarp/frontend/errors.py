"""The ways in which lowering stops."""

from unwarp.source.files import Span


class InexpressibleError(Exception):
    """Valid device code that the IR cannot express. The kernel may still run on fibers.

    `construct` completes the sentence "the kernel uses ...". Whoever first knows a line of the
    user's sets `span`.
    """

    def __init__(self, construct: str) -> None:
        super().__init__(construct)
        self.construct = construct
        self.span: Span | None = None
