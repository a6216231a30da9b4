"""What the memory rewrite has to know of a device: its sizes, and how its code is spelled."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from unwarp.ir import build
from unwarp.ir.nodes import Assign, Call, Expr, Index, Stmt, Var
from unwarp.ir.types import Type
from unwarp.source.files import Span


@dataclass(frozen=True, slots=True)
class Device:
    name: str
    clusters: int
    cores: int  # In each cluster.
    local_name: str  # Of the memory that a core's scalar code has to itself.
    local_bytes: int
    stack_bytes: int  # What we leave of that for scalars and calls.
    vector_memory_bytes: int  # Zero if vectors use the local memory.
    cluster_name: str  # Of the memory that a cluster's cores share.
    cluster_bytes: int
    vector_bytes: int
    vector_types: tuple[Type, ...]
    widest_strip: int  # Threads.
    cache_line_bytes: int  # For reads that go on in order.
    most_cache_lines: int
    has_address_spaces: bool  # Otherwise scalar code can reach global memory, slowly.
    has_2d_copies: bool
    argument_bytes: int  # The most that a launch can pass,
    takes_records: bool  # and whether by value. Otherwise each argument is one word.


class Home(Enum):
    """Where a vector's elements lie."""

    TILE = auto()  # At a multiple of the vector's length from a tile's origin.
    SHIFTED = auto()  # Elsewhere in a tile.
    KEPT = auto()  # In an array for the team's threads.
    SLICE = auto()


@dataclass(frozen=True, slots=True)
class Lanes:
    """The threads of a span, among those of the vector that starts at `first`."""

    span: Expr
    first: Expr


@dataclass(frozen=True, slots=True)
class Copy:
    tile: Expr
    origin: Expr
    element: Type
    elements: Expr  # A span.
    for_vectors: bool
    span: Span  # Of an access that it serves, for a fault to name.


@dataclass(frozen=True, slots=True)
class Bracket:
    """What a kernel does before its first team, and after its last."""

    before: Sequence[Stmt] = ()
    after: Sequence[Stmt] = ()


class Machine(ABC):
    """Writes one function's code for a device."""

    device: Device
    print_name: str
    helper_qualifiers: str
    cost_of_lock: str  # As a warning tells it.
    doubt_of_double: str | None = None

    @abstractmethod
    def worker(self) -> tuple[Expr, Expr]:
        """This core's number among those of the launch, and their count."""

    @abstractmethod
    def read_cached(self, cache: Expr, hint: int, address: Expr, type_: Type) -> Expr: ...

    @abstractmethod
    def write_cached(self, cache: Expr, hint: int, address: Expr, value: Expr) -> Expr: ...

    @abstractmethod
    def load_tiles(self, copies: Sequence[Copy], engine: Expr, span: Span) -> list[Stmt]:
        """They have arrived when the statements end."""

    @abstractmethod
    def store_tiles(self, copies: Sequence[Copy], engine: Expr, span: Span) -> list[Stmt]:
        """In order, and to the end."""

    @abstractmethod
    def vector_type(self, element: Type) -> Type: ...

    @abstractmethod
    def as_vector(self, value: Expr) -> Expr:
        """Spreads a scalar over the lanes, and leaves a vector as it is."""

    @abstractmethod
    def vector_operation(self, name: str, operands: Sequence[Expr], element: Type) -> Expr | None:
        """`name` is an operator, "mac" for a * b + c, or a function's name for doubles. Some
        operand is a vector. None if the device has no such operation."""

    @abstractmethod
    def load_vector(self, home: Home, address: Expr, element: Type, lanes: Lanes) -> Expr: ...

    @abstractmethod
    def store_vector(self, home: Home, address: Expr, value: Expr, lanes: Lanes) -> Expr | None: ...

    @abstractmethod
    def choose(self, chosen: Expr, others: Expr, lanes: Lanes) -> Expr:
        """A vector that has `chosen` for those threads."""

    def read_lane(self, address: Expr, type_: Type) -> Expr:
        """How scalar code reads what lies in the vectors' memory."""
        return Index(address, build.ZERO, type_)

    def write_lane(self, address: Expr, value: Expr, span: Span) -> Stmt:
        return Assign(Index(address, build.ZERO, value.type), value, span)

    def before_vectors(self, span: Span) -> Bracket:
        """For a kernel whose code has all been written."""
        return Bracket()

    def fence(self, span: Span) -> list[Stmt]:
        """Makes this core's stores so far visible to others."""
        return []

    def between_phases(self, span: Span) -> list[Stmt]:
        """Lets scalar code see what vector code has stored, and the reverse."""
        return []

    def native_atomic(self, atomic: Call, arguments: Sequence[Expr]) -> Expr | None:
        """For global memory. None if the device has no such instruction."""
        return None

    @abstractmethod
    def lock(self, span: Span) -> tuple[Bracket, Bracket]:
        """What the kernel does to have a lock, and what encloses each atomic."""

    @abstractmethod
    def slice(self, slice_: Var, grid: Expr, room: int, span: Span) -> Bracket:
        """Declares the core's slice. `room` is what the local memory has left."""

    @abstractmethod
    def tables(self, tables: Mapping[Expr, tuple[Expr, Expr | None]], span: Span) -> list[Stmt]:
        """Copies buffers to the cluster's memory. Each has its extent, and perhaps a cache."""

    @abstractmethod
    def merge(self, partials: Expr, grid: Expr, results: Expr) -> Expr:
        """Hands on a core's partial results. It may use `results`, which is in global memory."""

    @abstractmethod
    def maths_name(self, name: str) -> tuple[str, bool]:
        """The device's name for a function of C's library, and whether it is known to have it."""
