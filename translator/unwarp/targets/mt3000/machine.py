"""The MT-3000's sizes, and how its C spells copies, vectors and locks."""

from collections.abc import Mapping, Sequence

from unwarp.ir.nodes import Assign, Binary, Cast, Declare, Expr, Stmt, Var
from unwarp.ir.types import CHAR, DOUBLE, FLOAT, INT, Library, Number, Pointer, Type
from unwarp.passes.scratchpad import library
from unwarp.passes.scratchpad.device import Bracket, Copy, Device, Home, Lanes, Machine
from unwarp.passes.scratchpad.library import call, do, pure
from unwarp.source.files import Span

MT3000 = Device(
    name="mt3000",
    clusters=1,  # Of a chip's four, which share no memory.
    cores=24,
    local_name="SM",
    local_bytes=64 << 10,
    stack_bytes=12 << 10,
    vector_memory_bytes=768 << 10,
    cluster_name="GSM",
    cluster_bytes=6 << 20,
    vector_bytes=128,
    vector_types=(FLOAT, DOUBLE),
    widest_strip=8192,
    cache_line_bytes=1024,
    most_cache_lines=40,
    has_address_spaces=False,
    has_2d_copies=True,
    argument_bytes=256,
    takes_records=False,
)

_VECTORS = {FLOAT: Library("Floats"), DOUBLE: Library("Doubles")}
_INTRINSICS = {"*": "vec_muli", "mac": "vec_mula", "fabs": "vec_abs"}
# The vector library's functions, each with the tightest bound that it is offered with.
_EXACT = "ceil copysign fdiv floor fmax fmin rint round sqrt trunc"
_WITHIN_ONE_ULP = """
    acos asin atan atan2 cbrt cos cosh erf exp exp2 expm1 log log10 log1p log2 pow sin sinh tan tanh
"""
_MATHS = dict.fromkeys(_EXACT.split(), "") | dict.fromkeys(_WITHIN_ONE_ULP.split(), "_u10")
_CACHED = {1: "byte", 2: "ushort", 4: "int", 8: "long"}


class Mt3000(Machine):
    device = MT3000
    print_name = "hthread_printf"
    helper_qualifiers = "static"
    cost_of_lock = "the device has no atomics, so all cores wait for one lock here"

    def __init__(self) -> None:
        self._masks = library.variable("masks", Pointer(CHAR))
        self._needs_masks = False

    def worker(self) -> tuple[Expr, Expr]:
        return pure("get_thread_id", result=INT), pure("get_group_size", result=INT)

    def read_cached(self, cache: Expr, hint: int, address: Expr, type_: Type) -> Expr:
        name = _cached_name(type_)
        value = call(f"read_{name}", cache, hint, address, result=type_)
        return value if type_ in (INT, FLOAT, DOUBLE) else Cast(value, type_)

    def write_cached(self, cache: Expr, hint: int, address: Expr, value: Expr) -> Expr:
        return call(f"write_{_cached_name(value.type)}", cache, hint, address, value)

    def load_tiles(self, copies: Sequence[Copy], engine: Expr, span: Span) -> list[Stmt]:
        starts = [
            do(c.span, f"start_{_memory(c)}_tile", engine, c.origin, c.tile, c.elements)
            for c in copies
        ]
        return [*starts, do(span, "finish_copies", engine)]

    def store_tiles(self, copies: Sequence[Copy], engine: Expr, span: Span) -> list[Stmt]:
        return [
            do(c.span, f"store_{_memory(c)}_tile", engine, c.tile, c.origin, c.elements)
            for c in copies
        ]

    def vector_type(self, element: Type) -> Type:
        assert isinstance(element, Number)
        return _VECTORS[element]

    def as_vector(self, value: Expr) -> Expr:
        if isinstance(value.type, Library):
            return value
        name = "broadcast_float" if value.type == FLOAT else "vec_svbcast"
        return pure(name, value, result=self.vector_type(value.type))

    def vector_operation(self, name: str, operands: Sequence[Expr], element: Type) -> Expr | None:
        vectors, type_ = list(map(self.as_vector, operands)), self.vector_type(element)
        if name in ("+", "-"):
            return Binary(name, vectors[0], vectors[1], type_)
        if name in _INTRINSICS:
            return pure(_INTRINSICS[name], *vectors, result=type_)
        name = "fdiv" if name == "/" else name
        if name not in _MATHS:
            return None
        return pure(
            f"vm_{name}{'f32' if element == FLOAT else 'd16'}{_MATHS[name]}", *vectors, result=type_
        )

    def load_vector(self, home: Home, address: Expr, element: Type, lanes: Lanes) -> Expr:
        type_ = self.vector_type(element)
        if home is Home.SLICE:
            return call(
                f"load_some_{_plural(type_)}", address, lanes.span, lanes.first, result=type_
            )
        return call(f"load_{_plural(type_)}", address, result=type_)

    def store_vector(self, home: Home, address: Expr, value: Expr, lanes: Lanes) -> Expr | None:
        name = f"store_{_plural(value.type)}"
        return call(name, self._use_masks(), address, value, lanes.span, lanes.first)

    def choose(self, chosen: Expr, others: Expr, lanes: Lanes) -> Expr:
        operands = self._use_masks(), chosen, others, lanes.span, lanes.first
        return pure(f"choose_{_plural(chosen.type)}", *operands, result=chosen.type)

    def read_lane(self, address: Expr, type_: Type) -> Expr:
        return call(f"read_lane_{library.suffix(type_)}", address, result=type_)

    def write_lane(self, address: Expr, value: Expr, span: Span) -> Stmt:
        name = f"write_lane_{library.suffix(value.type)}"
        return do(span, name, self._use_masks(), address, value)

    def _use_masks(self) -> Expr:
        self._needs_masks = True
        return self._masks

    def before_vectors(self, span: Span) -> Bracket:
        if not self._needs_masks:
            return Bracket()
        return Bracket(
            [Declare(self._masks.symbol, call("open_masks"), span)],
            [do(span, "vector_free", self._masks)],
        )

    def lock(self, span: Span) -> tuple[Bracket, Bracket]:
        return Bracket(), Bracket([do(span, "rwlock_wrlock", 0)], [do(span, "rwlock_unlock", 0)])

    def slice(self, slice_: Var, grid: Expr, room: int, span: Span) -> Bracket:
        opened = Declare(slice_.symbol, call("open_slice", grid, room), span)
        return Bracket([opened], [do(span, "close_slice", library.address(slice_))])

    def tables(self, tables: Mapping[Expr, tuple[Expr, Expr | None]], span: Span) -> list[Stmt]:
        moves = [
            Assign(p, call("load_table", p, extent, result=p.type), span)
            for p, (extent, _) in tables.items()
        ]
        return [*moves, do(span, "share_tables")]

    def merge(self, partials: Expr, grid: Expr, results: Expr) -> Expr:
        return call("merge_partials", partials)

    def maths_name(self, name: str) -> tuple[str, bool]:
        return name, True


def _plural(vector: Type) -> str:
    return "floats" if vector == _VECTORS[FLOAT] else "doubles"


def _memory(copy: Copy) -> str:
    return "vector" if copy.for_vectors else "scalar"


def _cached_name(type_: Type) -> str:
    assert isinstance(type_, Number)
    return type_.name if type_.is_float else _CACHED[type_.size]
