"""A rough measure of one thread's work."""

from collections.abc import Callable

from unwarp.ir import walk
from unwarp.ir.nodes import Body, Loop, Stmt

TURNS: int = 64  # Of any loop, since its bounds are not known.


def operations(stmt: Stmt) -> int:
    return 1 + sum(bool(walk.operands(part)) for part in walk.parts(stmt))


def weigh(body: Body, weight: Callable[[Stmt], int]) -> int:
    """Adds up each statement's own weight, for each time that it runs."""

    def with_inner(stmt: Stmt) -> int:
        inner = sum(weigh(nested, weight) for nested in walk.bodies(stmt))
        return weight(stmt) + inner * (TURNS if isinstance(stmt, Loop) else 1)

    return sum(map(with_inner, body))
