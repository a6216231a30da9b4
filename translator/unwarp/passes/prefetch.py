"""Lets a gang start to fetch what those after it will need, where the hardware cannot guess."""

from collections.abc import Callable, Iterator

from unwarp.analysis.accesses import Accesses, Pattern, evaluated
from unwarp.analysis.origins import Origins
from unwarp.analysis.usage import changed_symbols
from unwarp.ir import build, walk
from unwarp.ir.nodes import (
    PREFETCH,
    PREFETCH_AHEAD,
    AddressOf,
    Assign,
    Body,
    Call,
    Evaluate,
    Expr,
    Index,
    Loop,
    Stmt,
    Var,
)
from unwarp.ir.types import VOID, Pointer


def with_prefetches(body: Body, is_wanted: Callable[[Index], bool]) -> Body:
    """Fetches ahead of the first wanted access to each array."""
    fetched: set[Expr] = {
        call.arguments[0].place.base
        for call in walk.calls(body)
        if call.callee == PREFETCH_AHEAD
        and isinstance(call.arguments[0], AddressOf)
        and isinstance(call.arguments[0].place, Index)
    }

    def precede(stmt: Stmt) -> Iterator[Stmt]:
        for place in () if isinstance(stmt, Loop) else evaluated(stmt):
            if isinstance(place, Index) and place.base not in fetched and is_wanted(place):
                fetched.add(place.base)
                yield Evaluate(Call(PREFETCH_AHEAD, (build.address_of(place),), VOID), stmt.span)
        yield stmt

    return walk.rewrite(body, precede)


def prefetch_later_turn(loop: Loop, streams: list[Index], accesses: Accesses) -> Iterator[Stmt]:
    """For the places whose later addresses follow from the loop's last statement alone."""
    *others, step = walk.without_comments([*loop.body, *loop.step])
    if not isinstance(step, Assign) or not isinstance(step.place, Var):
        return
    unsettled = changed_symbols(others)
    counter = step.place.symbol
    later = {counter: walk.substitute(step.value, {counter: step.value})}
    for place in {place.base: place for place in streams}.values():
        address = walk.substitute(build.address_of(place), later)
        is_known = not unsettled.intersection(walk.symbols_in([address]))
        has_calls = any(isinstance(part, Call) for part in walk.subexpressions([address]))
        moves = counter in walk.symbols_in([place])
        if moves and is_known and not has_calls and not accesses.reads_memory(address):
            yield Evaluate(Call(PREFETCH, (address,), VOID), loop.span)


def prefetch_next_tiles(body: Body, accesses: Accesses) -> Body:
    """A block with rows takes a little of each of many rows, and the next block goes on from it."""
    origins = Origins(body)

    def is_in_tile(place: Index) -> bool:
        return (
            isinstance(place.base.type, Pointer)
            and accesses.pattern(place) is Pattern.CONTIGUOUS
            and origins.is_for_one_block(place)
        )

    return with_prefetches(body, is_in_tile)
