"""Turns a kernel's phases into loops over gangs, inside a function that runs one block."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from unwarp.analysis.accesses import Accesses
from unwarp.analysis.uniformity import Shape, Uniformity
from unwarp.analysis.usage import find_usage
from unwarp.ir import build, walk
from unwarp.ir.nodes import (
    THREAD_EXIT,
    Assign,
    Body,
    Call,
    Comment,
    Declare,
    Expr,
    ForEach,
    Function,
    If,
    Index,
    Jump,
    Kernel,
    Label,
    Loop,
    Member,
    Phase,
    Return,
    Scope,
    Stmt,
    Storage,
    Symbol,
    Var,
)
from unwarp.ir.types import BOOL, VOID, Field, Library, Pointer, Reference, is_scalar
from unwarp.passes.lanes import library
from unwarp.passes.lanes.functions import Clones
from unwarp.passes.lanes.library import AUTO, MASK
from unwarp.passes.lanes.masks import Masks
from unwarp.passes.lanes.unrolling import mark_unrolled_loops
from unwarp.passes.lanes.values import BUILTINS, Values
from unwarp.passes.tidy_control import tidy_control
from unwarp.source.files import Span

_MOST_SKIPPED_LINES = 12
_MOST_STRETCHES = 3
_BLOCK_FIELDS = {"blockIdx": "index", "blockDim": "size", "gridDim": "grid"}


@dataclass(frozen=True, slots=True)
class Layout:
    """A way to cut a block into gangs. `name` is the library's function that does it."""

    name: str
    thread_index: Mapping[str, Shape]


ROWS = Layout("rows", {"x": Shape.RAMP, "y": Shape.GANG, "z": Shape.GANG})
THREADS = Layout("threads", dict.fromkeys("xyz", Shape.GANG))  # Gangs of one.
WARPS = Layout("warps", dict.fromkeys("xyz", Shape.LANES))


def static_variables(body: Body, storage: Storage) -> list[Symbol]:
    return [s for s in dict.fromkeys(walk.mentioned_symbols(body)) if s.storage is storage]


def run_in_gangs(kernel: Kernel, facts: Uniformity, layout: Layout, clones: Clones) -> Function:
    """The function takes the block, and then the kernel's parameters."""
    return _BlockLowering(
        kernel, Values(facts, clones.get, Accesses(kernel.body, facts)), layout
    ).function()


def unless_whole_warps(usual: Function, otherwise: Function) -> Function:
    """The first function, which hands over to the second if a block's rows are not whole warps."""
    span, arguments = usual.span, tuple(map(Var, usual.parameters))
    is_usual = library.call("has_whole_warps", arguments[0], result=BOOL)
    handover = If(
        build.negate(is_usual), (Return(Call(otherwise, arguments, VOID), span),), (), span
    )
    return replace(usual, body=(handover, *usual.body))


class _BlockLowering:
    def __init__(self, kernel: Kernel, values: Values, layout: Layout) -> None:
        self._kernel = kernel
        self._values = values
        self._layout = layout
        self._block = Var(build.temporary("block", Reference(Library("const Block"))))
        self._gangs = Var(build.temporary("gangs", AUTO))
        self._stores: dict[Symbol, Symbol] = {}  # Where each carried variable is kept.
        phases = (stmt for stmt in walk.statements(kernel.body) if isinstance(stmt, Phase))
        self._phases = {phase: number for number, phase in enumerate(phases, 1)}

    def function(self) -> Function:
        kernel = self._kernel
        body = mark_unrolled_loops(tidy_control(self._lower(kernel.body)))
        if body and isinstance(body[-1], Return):
            body = body[:-1]
        return Function(
            kernel.name,
            (self._block.symbol, *kernel.parameters),
            VOID,
            kernel.span,
            is_pure=False,
            is_library=False,
            comments=kernel.comments,
            body=(*self._prologue(body), *body),
        )

    def _prologue(self, body: Body) -> Iterator[Stmt]:
        span = self._kernel.span
        mentioned = set(walk.mentioned_symbols(body))
        for name, member in _BLOCK_FIELDS.items():
            if BUILTINS[name] in mentioned:
                yield Declare(BUILTINS[name], _member(self._block, member), span)
        for storage in (Storage.TABLE, Storage.SHARED):
            yield from (Declare(symbol, None, span) for symbol in static_variables(body, storage))
        for symbol in static_variables(body, Storage.DYNAMIC_SHARED):
            start = _member(self._block, "dynamic_shared")
            typed = library.call(
                "cast", start, result=Pointer(symbol.type), of=Pointer(symbol.type)
            )
            yield Declare(symbol, build.dereference(typed), span)
        if self._gangs.symbol in mentioned:
            cut = library.call(self._layout.name, self._block, result=AUTO)
            yield Declare(self._gangs.symbol, cut, span)
        for store in self._stores.values():
            yield Declare(store, library.call("", self._gangs, result=store.type), span)

    def _lower(self, body: Body) -> Body:
        return tuple(new for stmt in body for new in self._statement(stmt))

    def _statement(self, stmt: Stmt) -> Iterator[Stmt]:
        match stmt:
            case Phase():
                yield from self._phase(stmt)
            case Scope() if stmt.label is THREAD_EXIT:
                yield from self._lower(stmt.body)
            case Jump() if stmt.label is THREAD_EXIT:
                yield Return(None, stmt.span)
            case If() | Loop() | Scope():
                yield walk.map_bodies(walk.map_expressions(stmt, self._values.lower), self._lower)
            case _:
                yield from Masks(self._values).statement(stmt)

    def _phase(self, phase: Phase) -> Iterator[Stmt]:
        span = phase.span
        gang, active = Var(build.temporary("gang", AUTO)), Var(build.temporary("active", MASK))
        has_absentees = walk.jumps_to(phase.body, (phase.label, False))
        masks = Masks(self._values, frozenset(phase.carried if has_absentees else ()))
        body = masks.under(active, phase.label, phase.body)
        mentioned = set(walk.mentioned_symbols(body))
        known = {
            active.symbol: _member(gang, "mask"),
            BUILTINS["threadIdx"]: _member(gang, "thread"),
        }
        prologue = [Declare(s, value, span) for s, value in known.items() if s in mentioned]
        copied, changed = self._worth_copying(phase), find_usage(phase.body).assigned
        epilogue = []
        for original in phase.carried:
            if (symbol := self._values.symbol(original)) in mentioned:
                type_ = symbol.type if original in copied else Reference(symbol.type)
                own = Index(Var(self._store(symbol)), gang, type_)
                prologue.append(Declare(symbol, own, span))
                if original in copied & changed:
                    epilogue.append(Assign(own, Var(symbol), span))
        label = phase.label
        if epilogue:
            label, body = Label("gang"), (Scope(phase.label, body, span), *epilogue)
        if len(self._phases) > 1:
            yield Comment(f"// Phase {self._phases[phase]}, from {lines_of(phase)}", span)
        yield ForEach(label, gang.symbol, self._gangs, (*prologue, *body), span)

    def _worth_copying(self, phase: Phase) -> set[Symbol]:
        """The carried variables that loops use. Only a copy can stay in registers."""
        loops = [stmt for stmt in walk.statements(phase.body) if isinstance(stmt, Loop)]
        used = set(phase.carried).intersection(walk.mentioned_symbols(loops))
        return {s for s in used - self._values.facts.in_memory if is_scalar(s.type)}

    def _store(self, symbol: Symbol) -> Symbol:
        if symbol not in self._stores:
            type_ = Library("PerGang", symbol.type)
            self._stores[symbol] = build.temporary(f"{symbol.name}_of", type_)
        return self._stores[symbol]


def _member(base: Expr, name: str) -> Expr:
    return Member(base, Field(name, AUTO))


def lines_of(phase: Phase) -> str:
    """The stretches of source that a phase comes from, such as `a.cu:12-15, 3-4`."""
    stretches: list[list[Span]] = []
    for stmt in walk.without_comments(walk.statements(phase.body)):
        span = stmt.span
        for stretch in stretches:
            first, last = stretch
            if (
                first.path == span.path
                and first.line <= span.line <= last.line + _MOST_SKIPPED_LINES
            ):
                stretch[1] = span if span.line > last.line else last
                break
        else:
            stretches.append([span, span])
    parts, path = [], None
    for first, last in stretches[:_MOST_STRETCHES]:
        lines = f"{first.line}-{last.line}" if last.line > first.line else str(first.line)
        parts.append(lines if first.path == path else f"{first.file_name}:{lines}")
        path = first.path
    return ", ".join(parts + ["..."] * (len(stretches) > _MOST_STRETCHES))
