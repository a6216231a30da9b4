"""The variables of a kernel's function that are ours. Only those that get used are declared."""

from dataclasses import dataclass, field

from unwarp.analysis.buffers import Reduction
from unwarp.analysis.pointers import Buffer
from unwarp.ir import build
from unwarp.ir.nodes import Const, Expr, Stmt, Symbol, Var
from unwarp.ir.types import INT, Array, Library, Pointer, size_of
from unwarp.passes.scratchpad import library
from unwarp.passes.scratchpad.device import Device
from unwarp.passes.scratchpad.library import variable
from unwarp.source.diagnostics import Diagnostic
from unwarp.source.files import Span


@dataclass(frozen=True, slots=True)
class FailureSite:
    """As `Site` in runtime/scratchpad's launch.hpp."""

    kind: str
    text: bytes = b""
    file: bytes = b""
    line: int = 0
    function: bytes = b""


@dataclass(slots=True)
class Frame:
    device: Device
    grid: Var = field(default_factory=lambda: variable("grid", "Grid"))
    team: Var = field(default_factory=lambda: variable("team", "Team"))
    worker: Var = field(default_factory=lambda: variable("worker", INT))
    engine: Var = field(default_factory=lambda: variable("engine", "Engine"))
    slice: Var = field(default_factory=lambda: variable("slice", "Slice"))
    exchange: Var = field(default_factory=lambda: variable("exchange", "Exchange"))
    addresses: Var = field(default_factory=lambda: variable("addresses", "Addresses"))
    mirrors: Var = field(default_factory=lambda: variable("mirrors", Pointer(Library("Mirror"))))
    failures: Var = field(default_factory=lambda: variable("failures", Pointer(Library("Failure"))))
    builtins: dict[str, Var] = field(default_factory=dict)
    extents: dict[Buffer, Var] = field(default_factory=dict)
    caches: dict[Buffer, Var] = field(default_factory=dict)
    partials: dict[Buffer, tuple[Var, Reduction]] = field(default_factory=dict)
    shared: dict[Symbol, Symbol] = field(default_factory=dict)  # The pointer to each variable.
    failure_sites: list[FailureSite] = field(default_factory=list)
    remarks: list[Diagnostic] = field(default_factory=list)
    in_vector_memory: dict[Var, int] = field(default_factory=dict)  # Each array's bytes.
    has_lock: bool = False

    def array(
        self, name: str, type_: Array, span: Span, *, for_vectors: bool
    ) -> tuple[Var, list[Stmt]]:
        """Also gives its declaration, unless it has to be allocated when the kernel starts."""
        if for_vectors and self.device.vector_memory_bytes:
            pointer = variable(name, Pointer(type_.element))
            self.in_vector_memory[pointer] = size_of(type_)
            return pointer, []
        alignment = self.device.vector_bytes if for_vectors else None
        symbol = Symbol(name, type_, is_temporary=True, alignment=alignment)
        return Var(symbol), library.declared(symbol, span)

    def builtin(self, name: str) -> Var:
        return self.builtins.setdefault(name, Var(Symbol(name, Library("const Dim3"))))

    def extent(self, buffer: Buffer) -> Expr:
        return self.extents.setdefault(buffer, variable(f"{buffer.name}_extent", "Extent"))

    def has_next_team(self) -> Expr:
        return build.binary(">", library.field(self.team, "left"), Const(1, INT))
