"""Writes one version of a kernel: a function that runs a core's teams, one after the other."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from unwarp.analysis.buffers import Reduction
from unwarp.analysis.origins import Origins
from unwarp.analysis.pointers import Buffer, Pointers, is_global, only_buffer
from unwarp.ir import walk
from unwarp.ir.nodes import (
    THREAD_EXIT,
    Binary,
    Body,
    Cast,
    Comment,
    Const,
    Declare,
    Expr,
    Function,
    If,
    Index,
    Jump,
    Label,
    Loop,
    Phase,
    Role,
    Scope,
    Stmt,
    Symbol,
    Var,
)
from unwarp.ir.types import BOOL, VOID, Pointer, is_float
from unwarp.ir.verify import Stage, verify
from unwarp.passes.lanes.blocks import lines_of
from unwarp.passes.scratchpad import library
from unwarp.passes.scratchpad.arguments import Argument, pass_arguments
from unwarp.passes.scratchpad.budget import PhasePlan, Stream
from unwarp.passes.scratchpad.device import Machine
from unwarp.passes.scratchpad.frame import Frame
from unwarp.passes.scratchpad.planning import Plan, plan_kernel
from unwarp.passes.scratchpad.preparing import Prepared
from unwarp.passes.scratchpad.prologue import Prologue
from unwarp.passes.scratchpad.statements import Statements
from unwarp.passes.scratchpad.strips import Layout, StripLowering
from unwarp.passes.scratchpad.values import Values
from unwarp.passes.scratchpad.vectors import StaysScalarError
from unwarp.passes.simplify import simplify
from unwarp.passes.tidy_control import tidy_control
from unwarp.source.diagnostics import Diagnostic, Severity

_GRID_FIELDS = {"blockDim": "threads", "gridDim": "blocks"}
_TEAM_FIELDS = {"blockIdx": "block", "threadIdx": "thread"}


@dataclass(frozen=True, slots=True)
class Version:
    function: Function
    arguments: list[Argument]
    plan: Plan
    frame: Frame
    tables: list[Buffer]
    merges: dict[Buffer, Reduction]  # The partial results that a second pass has to bring in.
    shared_bytes: int
    thread_bytes: int
    translates: bool


class Kernels:
    """Writes the kernels of one file, which share their helper functions."""

    def __init__(self, make_machine: Callable[[], Machine], *, fuses: bool) -> None:
        self.helpers: list[Function] = []  # Callees come before their callers, but for recursion.
        self._make_machine, self._fuses = make_machine, fuses
        self._clones: dict[Function, Function] = {}
        self._remarks: dict[Function, list[Diagnostic]] = {}

    def version(self, prepared: Prepared, *, are_apart: bool) -> Version:
        """With `are_apart`, it counts on all that Launch::suits_tuned_version makes sure of."""
        machine = self._make_machine()
        frame = Frame(machine.device)
        scalar: dict[PhasePlan, StaysScalarError] = {}

        def vectorise(plan: Plan, phase: PhasePlan) -> None:
            trial = self._statements(plan, self._make_machine(), Frame(machine.device), prepared)
            layout = _layout(plan, {}, {}, fuses=self._fuses)
            try:
                vectors = StripLowering(phase, layout, trial).try_vectors()
                phase.vector_type, phase.block_memory = vectors.type, vectors.block_memory
            except StaysScalarError as error:
                scalar[phase] = error

        plan = plan_kernel(prepared, frame, vectorise, are_apart=are_apart)
        statements = self._statements(plan, machine, frame, prepared)
        statements.values.translates = not are_apart and plan.buffers.pointers.follows_pointers
        version = _Writer(prepared, plan, statements, fuses=self._fuses).version()
        frame.remarks += (
            _scalar_remark(scalar[p]) for p in plan.phases.values() if p in scalar and _computes(p)
        )
        return version

    def _statements(
        self, plan: Plan, machine: Machine, frame: Frame, prepared: Prepared
    ) -> Statements:
        def clone(function: Function) -> Function:
            own = self._clone(function)
            frame.remarks += self._remarks[function]
            return own

        values = Values(machine, frame, plan.buffers.pointers, clone, prepared.kernel.span)
        values.in_memory = {*plan.addressed, *plan.kept}
        values.in_slice = set(plan.kept) if plan.is_block else set()
        values.in_vector_memory = plan.reach or set()
        atomics = [
            (access.call, access.roots)
            for access in plan.buffers.accesses
            if access.call and access.call.role is Role.ATOMIC
            if not (buffer := only_buffer(access.roots)) or not plan.buffers.reduction_of(buffer)
        ]
        # An instruction would not wait for the lock.
        has_native = all(
            all(map(is_global, roots)) and machine.native_atomic(call, call.arguments)
            for call, roots in atomics
        )
        return Statements(values, Label("team"), has_native_atomics=has_native)

    def _clone(self, function: Function) -> Function:
        if function not in self._clones:
            machine = self._make_machine()
            clone = self._clones[function] = replace(function, qualifiers=machine.helper_qualifiers)
            frame, body = Frame(machine.device), simplify(function.body)
            self._remarks[function] = frame.remarks

            def inner(callee: Function) -> Function:
                own = self._clone(callee)
                frame.remarks += self._remarks[callee] if callee is not function else []
                return own

            values = Values(machine, frame, Pointers(body), inner, function.span)
            clone.body = tidy_control(
                Statements(values, Label("none"), has_native_atomics=False).body(body)
            )
            verify(clone.body, Stage.DEVICE, clone.parameters)
            self.helpers.append(clone)
        return self._clones[function]


def _layout(
    plan: Plan, kept: Mapping[Symbol, Var], streams: Mapping[Stream, Var], *, fuses: bool
) -> Layout:
    shape = plan.threads, plan.has_rows, plan.is_block
    return Layout(*shape, kept, streams, plan.facts, fuses, plan.reach)


def _computes(phase: PhasePlan) -> bool:
    return any(
        isinstance(e, Binary) and is_float(e.type) for e in walk.all_expressions(phase.survey.body)
    )


def _scalar_remark(error: StaysScalarError) -> Diagnostic:
    cause = f"the arithmetic around this line stays scalar, as {error.cause}"
    remedy = (
        "vectors take straight-line arithmetic on neighbouring elements, under tests of the index"
    )
    return Diagnostic("slow-scalar", cause, remedy, error.span, Severity.REMARK)


class _Writer:
    def __init__(
        self, prepared: Prepared, plan: Plan, statements: Statements, *, fuses: bool
    ) -> None:
        self._kernel, self._plan, self._statements = prepared.kernel, plan, statements
        self._frame, self._machine = statements.values.frame, statements.values.machine
        self._prologue = prologue = Prologue(plan, self._frame, self._machine, self._kernel.span)
        self._layout = _layout(plan, prologue.kept, prologue.streams, fuses=fuses)

    def version(self) -> Version:
        kernel, frame, span = self._kernel, self._frame, self._kernel.span
        teams = self._each_team(self._lower(self._plan.body))
        used, tables = set(walk.mentioned_symbols([teams])), self._tables()
        bracket = self._prologue.bracket(used, tables)
        body = (
            Declare(frame.worker.symbol, self._machine.worker()[0], span),
            *self._builtins(_GRID_FIELDS, frame.grid),
            *bracket.before,
            teams,
            *bracket.after,
        )
        body = _without_unused(body)
        mentioned = set(walk.mentioned_symbols(body))
        wanted = [argument for argument in self._arguments() if argument.symbol in mentioned]
        buffers = list(self._plan.buffers.pointers.buffers)
        translates = self._statements.values.translates
        reached = {root for access in self._plan.buffers.accesses for root in access.roots}
        foreign = [buffer for buffer in buffers if translates or buffer not in reached]
        arguments, unpacking = pass_arguments(wanted, buffers, foreign, frame.device, span)
        parameters = tuple(argument.symbol for argument in arguments)
        function = Function(
            kernel.name,
            parameters,
            VOID,
            span,
            False,
            False,
            kernel.comments,
            (*unpacking, *body),
            "__global__",
        )
        verify(function.body, Stage.DEVICE, parameters)
        merges = {
            b: frame.partials[b][1]
            for b, results in self._prologue.results.items()
            if results.symbol in mentioned
        }
        sizes = self._prologue.shared_bytes, self._prologue.thread_bytes(used)
        return Version(
            function,
            arguments,
            self._plan,
            frame,
            tables,
            merges,
            *sizes,
            translates,
        )

    def _arguments(self) -> Iterator[Argument]:
        frame = self._frame
        yield Argument(frame.grid.symbol, "grid")
        for position, parameter in enumerate(self._kernel.parameters):
            yield Argument(parameter, "argument", position)
            for source, variables in (
                ("extent", frame.extents),
                ("partial_results", self._prologue.results),
            ):
                yield from (
                    Argument(v.symbol, source, b)
                    for b, v in variables.items()
                    if b.parameter is parameter
                )
        yield Argument(frame.failures.symbol, "failures")
        yield Argument(frame.mirrors.symbol, "mirrors")

    def _tables(self) -> list[Buffer]:
        """The read-only buffers that many teams read, and that may move to the cluster."""
        plan, buffers, origins = self._plan, self._plan.buffers, Origins(self._plan.body)
        cached = [buffer for buffer, cache in plan.caches.items() if not cache.is_written]
        if self._frame.device.has_address_spaces:
            return cached
        streamed = [stream.buffer for stream in self._prologue.streams]
        return [
            buffer
            for buffer in dict.fromkeys([*cached, *streamed])
            if buffers.is_read_only(frozenset({buffer}))
            and not buffers.pointers.follows_pointers
            and not _compares_pointers(plan.body)
            and any(_is_read_again(access.place, origins) for access in buffers.reaching(buffer))
        ]

    def _builtins(self, fields: dict[str, str], whole: Expr) -> list[Stmt]:
        own = ((self._frame.builtins.get(name), member) for name, member in fields.items())
        return [
            Declare(v.symbol, library.field(whole, member), self._kernel.span)
            for v, member in own
            if v
        ]

    def _each_team(self, body: Body) -> Stmt:
        frame, span = self._frame, self._kernel.span
        team, grid = frame.team, library.address(frame.grid)
        first = library.call("first_team", grid, frame.worker, self._machine.worker()[1])
        step = library.do(span, "next_team", library.address(team), grid)
        body = (*self._builtins(_TEAM_FIELDS, team), *body)
        return library.loop(
            Declare(team.symbol, first, span),
            library.field(team, "left", BOOL),
            step,
            self._statements.team_end,
            body,
        )

    def _lower(self, body: Body) -> Body:
        return tuple(new for stmt in body for new in self._statement(stmt))

    def _statement(self, stmt: Stmt) -> Iterator[Stmt]:
        values = self._statements.values
        match stmt:
            case Phase():
                if len(self._plan.phases) > 1:
                    number = list(self._plan.phases).index(stmt) + 1
                    yield Comment(f"// Phase {number}, from {lines_of(stmt)}", stmt.span)
                strips = StripLowering(
                    self._plan.phases[stmt], self._layout, self._statements
                ).lower()
                is_alone = len(strips) == 1 or len(self._plan.phases) == 1
                # The scope lets the next phase have the same room for its tiles.
                yield from strips if is_alone else [Scope(Label("phase"), strips, stmt.span)]
                if self._plan.lanes > 1 and len(self._plan.phases) > 1:
                    yield from self._machine.between_phases(stmt.span)
            case Scope() if stmt.label is THREAD_EXIT:
                yield from self._lower(stmt.body)
            case Jump() if stmt.label is THREAD_EXIT:
                yield Jump(self._statements.team_end, stmt.span)
            case If() | Loop() | Scope():
                values.span = stmt.span
                yield walk.map_bodies(walk.map_expressions(stmt, values.lower), self._lower)
            case _:
                yield from self._statements.statement(stmt)


def _compares_pointers(body: Body) -> bool:
    return any(
        isinstance(expr, Binary | Cast)
        and not isinstance(expr.type, Pointer)
        and all(
            isinstance(side.type, Pointer) and not isinstance(side, Const)
            for side in walk.operands(expr)
        )
        for expr in walk.all_expressions(body)
    )


def _is_read_again(place: Expr, origins: Origins) -> bool:
    sources = origins.of(walk.address_operands(place))
    return not origins.is_for_one_block(place) or any(isinstance(part, Index) for part in sources)


def _without_unused(body: Body) -> Body:
    """Drops the scalars that nothing reads. Stores through our own pointers all have to stay."""
    while True:
        read = set(walk.mentioned_symbols(body))

        def keep(stmt: Stmt, read: set[Symbol] = read) -> list[Stmt]:
            is_unused = isinstance(stmt, Declare) and stmt.symbol not in read
            return [] if is_unused and not walk.has_effects(stmt) else [stmt]

        trimmed = walk.rewrite(body, keep)
        if trimmed == body:
            return body
        body = trimmed
