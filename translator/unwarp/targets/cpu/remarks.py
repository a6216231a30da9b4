"""Points out the lines of a kernel that stay slow on the CPU, and what would help."""

from collections.abc import Iterator

from unwarp.analysis.accesses import Accesses, Pattern, evaluated
from unwarp.analysis.uniformity import Shape
from unwarp.ir import walk
from unwarp.ir.nodes import (
    Binary,
    Body,
    Call,
    Declare,
    Expr,
    Function,
    Index,
    Member,
    Name,
    Role,
    Stmt,
    Symbol,
)
from unwarp.passes.lanes import library
from unwarp.source.diagnostics import Diagnostic, Severity
from unwarp.source.files import Span

Remark = tuple[str, str, str]  # The code, the cause and the remedy.

_LOCKED_CALLS = ("atomically", "add_atomically")


def access_remarks(body: Body, accesses: Accesses) -> Iterator[Diagnostic]:
    for stmt in walk.statements(body):
        for expr in evaluated(stmt):
            if isinstance(expr, Index | Member) and (remark := _on_access(expr, accesses)):
                yield _diagnostic(remark, stmt.span)


def call_remarks(function: Function) -> Iterator[Diagnostic]:
    """Reads the finished code, which knows what had no vector form."""
    elected: set[Symbol] = set()  # Masks of one lane at most, which has the call to itself.
    for stmt in walk.statements(function.body):
        if elected.intersection(walk.symbols_in(walk.expressions(stmt))) or _elects_a_lane(stmt):
            if isinstance(stmt, Declare) and stmt.symbol.type in (library.MASK, library.AUTO):
                elected.add(stmt.symbol)
            continue
        for call in walk.parts(stmt):
            if isinstance(call, Call) and (remark := _on_call(call)):
                yield _diagnostic(remark, stmt.span)


def _elects_a_lane(stmt: Stmt) -> bool:
    match stmt:
        case Declare(value=Binary("&", _, Binary("==", left, right))):
            return {library.shape_of(left), library.shape_of(right)} == {Shape.RAMP, Shape.GANG}
    return False


def _on_access(place: Expr, accesses: Accesses) -> Remark | None:
    name = next((f"'{symbol.name}'" for symbol in walk.symbols_in([place])), "memory")
    match accesses.pattern(place):
        case Pattern.INDIRECT:
            return (
                "slow-gather",
                f"{name} is indexed by data, so its elements move one at a time",
                "order the data so that neighbouring threads use neighbouring elements",
            )
        case Pattern.OWN_ELEMENT:
            return (
                "slow-local-array",
                f"threads index the local array {name} differently, so it moves lane by lane",
                "index it by a counter that all threads share",
            )
        case Pattern.STEPPED if isinstance(place, Index) and accesses.has_wide_step(place):
            return (
                "slow-stride",
                f"neighbouring threads use elements of {name} that lie apart",
                "lay the array out so that threadIdx.x steps through its last index",
            )
    return None


def _on_call(call: Call) -> Remark | None:
    if call.role is Role.ATOMIC or call.callee.name in _LOCKED_CALLS:
        return (
            "slow-atomic",
            "cores contend for the memory that this atomic changes",
            "gather a block's result in shared memory, and make one atomic of that",
        )
    match call.callee.name, call.arguments:
        case "each_lane", (Name(text), *_) if text.startswith("::"):
            return (
                "slow-call",
                f"'{text.removeprefix('::')}' has no vector form, and is called for each thread",
                "use functions from the list in docs/maths.md, or call it less often",
            )
    return None


def _diagnostic(remark: Remark, span: Span) -> Diagnostic:
    return Diagnostic(*remark, span, Severity.REMARK)
