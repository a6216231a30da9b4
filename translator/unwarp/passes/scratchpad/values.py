"""Lowers one thread's expressions to a device's scalar code, with a memory for every pointer."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

from unwarp.analysis.affine import THREAD
from unwarp.analysis.pointers import Buffer, Pointers, Root, Roots, is_global, only_buffer
from unwarp.ir import build, walk
from unwarp.ir.constants import constant_value
from unwarp.ir.nodes import (
    AddressOf,
    Binary,
    Builtin,
    Call,
    Cast,
    Const,
    Expr,
    Function,
    Index,
    Intrinsic,
    Member,
    Role,
    Select,
    Storage,
    String,
    Symbol,
    Unary,
    Var,
)
from unwarp.ir.types import (
    BOOL,
    CHAR,
    DOUBLE,
    INT,
    UINT,
    Array,
    Number,
    Pointer,
    Space,
    Type,
    is_float,
    is_integer,
    size_of,
)
from unwarp.passes.scratchpad import library, maths
from unwarp.passes.scratchpad.device import Machine
from unwarp.passes.scratchpad.frame import Frame
from unwarp.passes.scratchpad.library import WORD, suffix
from unwarp.passes.scratchpad.variables import is_shared, pointer_to_start
from unwarp.source.diagnostics import Diagnostic, Severity
from unwarp.source.files import Span

_GUARDED_OPERATORS = {"/": "divide", "%": "modulo", "<<": "shift_left", ">>": "shift_right"}
_ON_CHIP = {Space.LOCAL: "local", Space.SHARED: "shared"}
_HINTS = 8  # As in caches.h.


class NotOnDeviceError(Exception):
    def __init__(self, construct: str, span: Span) -> None:
        super().__init__(construct)
        self.construct, self.span = construct, span


class Values:
    """A pointer in a variable has its memory's own type. One in memory, and one that may lead into
    several memories, is a global pointer, with a tag if it leads onto the chip."""

    def __init__(
        self,
        machine: Machine,
        frame: Frame,
        pointers: Pointers,
        clone: Callable[[Function], Function],
        span: Span,
    ) -> None:
        self.machine, self.frame, self.pointers, self.span = machine, frame, pointers, span
        self.thread: Expr | None = None  # Its place in the strip. None for code outside a phase.
        self.places: Mapping[Symbol, Expr] = {}  # Of stand-ins and carried variables, lowered.
        self.stand_ins: Mapping[Symbol, Expr] = {}  # The sites that no tile took.
        self.in_memory: set[Symbol] = set()  # The locals that are addressed or carried,
        self.in_slice: set[Symbol] = set()  # and those of them that are kept in the slice.
        self.in_vector_memory: set[Symbol] = set()  # Of a block's variables.
        self.translates = False  # Whether global pointers may be the host's.
        self._clone = clone
        self._symbols: dict[Symbol, Symbol] = {}
        self._hints: Counter[Buffer] = Counter()

    def lower(self, expr: Expr) -> Expr:
        match expr:
            case Const():
                return expr
            case String():
                return Cast(expr, Pointer(CHAR, Space.LOCAL))
            case Builtin():
                return self._builtin(expr)
            case Var() | Index() | Member():
                return self._load(self.resolved(expr))
            case AddressOf(place):
                return AddressOf(self.place(place), expr.type)
            case Unary(operator, operand):
                return Unary(operator, self.lower(operand), expr.type)
            case Binary():
                return self._binary(expr)
            case Select(condition, if_true, if_false):
                space = self.space_of(expr)
                arms = self.lower_for(if_true, space), self.lower_for(if_false, space)
                return Select(self.lower(condition), *arms, expr.type)
            case Cast():
                return self._cast(expr)
            case Call():
                return self._call(expr)
        return expr

    def lower_for(self, expr: Expr, space: Space | None) -> Expr:
        """A pointer in the form of one into that memory. None is for one that is stored."""
        if isinstance(expr, Const) and isinstance(expr.type, Pointer):
            return replace(expr, type=replace(expr.type, space=space))
        return self._converted(self.lower(expr), self.space_of(expr), space)

    def stored(self, place: Expr, value: Expr) -> Expr:
        """The value in the form that the place holds."""
        return self.lower_for(value, self.space_of(place) if self._is_in_register(place) else None)

    def symbol(self, symbol: Symbol) -> Symbol:
        if not isinstance(symbol.type, Pointer) or not self._is_in_register(Var(symbol)):
            return symbol
        if symbol not in self._symbols:
            type_ = replace(symbol.type, space=self.space_of(Var(symbol)))
            self._symbols[symbol] = symbol if type_ == symbol.type else replace(symbol, type=type_)
        return self._symbols[symbol]

    def resolved(self, place: Expr) -> Expr:
        return self.stand_ins.get(place.symbol, place) if isinstance(place, Var) else place

    def place(self, place: Expr) -> Expr:
        match place:
            case Member(base, member):
                return Member(self.place(base), member)
            case Index(Var(symbol), position) if is_shared(symbol) and isinstance(
                symbol.type, Array
            ):
                return Index(self._shared(symbol), self.lower(position), place.type)
            case Index(base, position):
                start = self.place(base) if walk.is_part(place) else self.lower(base)
                return Index(start, self.lower(position), place.type)
        assert isinstance(place, Var), place
        if is_shared(place.symbol):
            whole = Pointer(place.type, Space.SHARED)
            start = self._shared(place.symbol)
            return Index(
                start if start.type == whole else Cast(start, whole), build.ZERO, place.type
            )
        return self.places.get(place.symbol) or Var(self.symbol(place.symbol))

    def space_of(self, pointer: Expr) -> Space | None:
        if not isinstance(pointer.type, Pointer):
            return None
        return pointer.type.space or self.space_for(self.pointers.of_value(pointer))

    def space_for(self, roots: Roots) -> Space:
        spaces = set(map(self._space_of_root, roots)) or {Space.GLOBAL}
        return spaces.pop() if len(spaces) == 1 else Space.ANY

    def space_at(self, place: Expr) -> Space:
        is_variable = isinstance(place, Var) or walk.root_symbol(place) is not None
        return Space.LOCAL if is_variable else self.space_for(self.pointers.of_place(place))

    def global_address(self, pointer: Expr) -> Expr:
        """Of a pointer that is already lowered."""
        if not self.translates:
            return pointer
        return library.call(
            "on_device", library.address(self.frame.addresses), pointer, result=pointer.type
        )

    def cache_for(self, place: Expr) -> tuple[Expr, int] | None:
        """The cache, and a hint of this access's own."""
        buffer = only_buffer(self.pointers.of_place(place))
        if buffer is None or buffer not in self.frame.caches or not isinstance(place.type, Number):
            return None
        self._hints[buffer] += 1
        return library.address(self.frame.caches[buffer]), (self._hints[buffer] - 1) % _HINTS

    def remark(
        self, code: str, cause: str, remedy: str, severity: Severity = Severity.REMARK
    ) -> None:
        self.frame.remarks.append(Diagnostic(code, cause, remedy, self.span, severity))

    def note_single_copy(self, place: Expr) -> None:
        buffer = only_buffer(self.pointers.of_place(place))
        name = f"'{buffer.name}'" if buffer else "global memory"
        remedy = "have neighbouring threads use neighbouring elements, and read before they store"
        if self.thread is not None:
            self.remark("slow-copy", f"each thread reaches {name} here by itself", remedy)

    def _space_of_root(self, root: Root) -> Space:
        if is_global(root):
            return Space.GLOBAL
        return Space.SHARED if is_shared(root) or root in self.in_slice else Space.LOCAL

    def _is_in_register(self, place: Expr) -> bool:
        symbol = place.symbol if isinstance(place, Var) else None
        return (
            symbol is not None and symbol.storage is Storage.LOCAL and symbol not in self.in_memory
        )

    def _shared(self, symbol: Symbol) -> Var:
        pointer = Symbol(symbol.name, pointer_to_start(symbol, Space.SHARED))
        return Var(self.frame.shared.setdefault(symbol, pointer))

    def _converted(self, pointer: Expr, source: Space | None, target: Space | None) -> Expr:
        have, wanted = (_ON_CHIP.get(space) if space else None for space in (source, target))
        if have == wanted or not self.machine.device.has_address_spaces:
            return pointer
        if have:
            pointer = library.pure(f"from_{have}", pointer, result=pointer.type)
        return library.pure(f"as_{wanted}", pointer, result=pointer.type) if wanted else pointer

    def _builtin(self, builtin: Builtin) -> Expr:
        whole = (
            library.field(self.frame.team, "thread")
            if builtin.variable == "team"
            else self.frame.builtin(builtin.variable)
        )
        value = library.field(whole, builtin.axis, UINT)
        return build.binary("+", value, self.thread) if builtin == THREAD and self.thread else value

    def _load(self, place: Expr) -> Expr:
        value, space = self.place(place), self.space_at(place)
        if walk.root_symbol(place) in self.in_vector_memory:
            return self.machine.read_lane(library.address(value), place.type)
        if space in (Space.GLOBAL, Space.ANY):
            address = library.address(value)
            if cache := self.cache_for(place):
                return self.machine.read_cached(*cache, address, place.type)
            self.note_single_copy(place)
            address = self.global_address(address)
            if self.machine.device.has_address_spaces:
                value = library.call(
                    "load" if space is Space.GLOBAL else "load_any", address, result=place.type
                )
            elif self.translates:
                value = Index(address, build.ZERO, place.type)
        return (
            value
            if self._is_in_register(place)
            else self._converted(value, None, self.space_of(place))
        )

    def _binary(self, expr: Binary) -> Expr:
        operator, spaces = (
            expr.operator,
            {
                self.space_of(side)
                for side in (expr.left, expr.right)
                if not isinstance(side, Const)
            },
        )
        space = spaces.pop() if len(spaces) == 1 else None
        left, right = self.lower_for(expr.left, space), self.lower_for(expr.right, space)
        if expr.type == BOOL and (known := constant_value(expr)) is not None:
            return Const(known, BOOL)
        if operator in _GUARDED_OPERATORS and is_integer(expr.type):
            amount = constant_value(expr.right)
            most = 8 * size_of(expr.type)
            if amount is None or not (
                0 <= amount < most if operator in build.SHIFTS else amount > 0
            ):
                name = f"{_GUARDED_OPERATORS[operator]}_{suffix(expr.type)}"
                return library.pure(name, left, right, result=expr.type)
        self._note_type(expr.left.type)
        return Binary(operator, left, right, expr.type)

    def _cast(self, cast: Cast) -> Expr:
        source, target = cast.operand.type, cast.type
        if isinstance(source, Pointer) and isinstance(target, Pointer):
            return Cast(
                self.lower(cast.operand), replace(target, space=self.space_of(cast.operand))
            )
        if isinstance(source, Pointer) or isinstance(target, Pointer):
            operand = self.lower_for(cast.operand, None)
            is_narrow = size_of(source) != size_of(target)
            return Cast(Cast(operand, WORD) if is_narrow else operand, target)
        operand = self.lower(cast.operand)
        if is_float(source) and is_integer(target) and target != BOOL:
            operand = library.pure(f"{suffix(source)}_to_{suffix(target)}", operand, result=target)
            if size_of(target) >= INT.size:
                return operand
        return Cast(operand, target)

    def _note_type(self, type_: Type) -> None:
        doubt = self.machine.doubt_of_double if type_ == DOUBLE else None
        if doubt and not any(found.message == doubt for found in self.frame.remarks):
            self.remark("unsure-on-device", doubt, "use float, or port to xpu3", Severity.WARNING)

    def _call(self, call: Call) -> Expr:
        callee, arguments = call.callee, tuple(map(self.lower, call.arguments))
        if isinstance(callee, Function):
            return Call(self._clone(callee), arguments, call.type)
        if callee.signature == library.OURS:
            return replace(call, arguments=arguments)
        name = maths.library_name(call)
        pointers = [a for a in call.arguments if isinstance(a.type, Pointer)]
        if name is None or any(self.space_of(pointer) is not Space.LOCAL for pointer in pointers):
            raise NotOnDeviceError(f"the function '{callee.name}'", self.span)
        name, is_known = self.machine.maths_name(name)
        if not is_known:
            device = self.machine.device.name
            cause = f"no public source shows that {device} has what '{callee.name}' needs"
            remedy = "the emulator takes it from the host; check that the vendor's library has it"
            self.remark("unsure-on-device", cause, remedy, Severity.WARNING)
        self._note_type(call.type)
        return Call(Intrinsic(name, Role.LIBRARY if pointers else Role.PURE), arguments, call.type)
