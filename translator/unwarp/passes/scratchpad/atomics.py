"""Lowers atomics. One core runs a whole block, so those on its shared memory are plain code. A
global one goes to the core's partial results, or to an instruction, or else takes a lock."""

from collections.abc import Sequence

from unwarp.analysis.buffers import atomic_name
from unwarp.analysis.pointers import only_buffer
from unwarp.ir import build
from unwarp.ir.nodes import Assign, Call, Const, Declare, Expr, Index, Stmt, Var
from unwarp.ir.types import Pointer, Space
from unwarp.passes.scratchpad import library
from unwarp.passes.scratchpad.values import Values
from unwarp.source.diagnostics import Severity

_OPERATORS = {"Add": "+", "Sub": "-", "And": "&", "Or": "|", "Xor": "^"}


class Atomics:
    """With `has_native`, instructions serve all the global ones that have no partial results."""

    def __init__(self, values: Values, *, has_native: bool) -> None:
        self._values, self._has_native = values, has_native

    def lower(self, call: Call, *, is_used: bool) -> tuple[list[Stmt], Expr | None]:
        values, pointer = self._values, call.arguments[0]
        machine, span, space = values.machine, values.span, values.space_of(pointer)
        address, *operands = map(values.lower, call.arguments)
        buffer = only_buffer(values.pointers.of_value(pointer))
        if buffer in values.frame.partials:
            partials, _ = values.frame.partials[buffer]
            address = library.call(
                "partial", library.address(partials), address, result=address.type
            )
            space = Space.SHARED
        elif space in (Space.GLOBAL, Space.ANY):
            address = values.global_address(address)
            if self._has_native:
                return [], machine.native_atomic(call, [address, *operands])

        target, old = (
            library.variable("target", Pointer(call.type, space)),
            library.variable("old", call.type),
        )
        before: list[Stmt] = [Declare(target.symbol, address, span)]
        for position, operand in enumerate(operands):
            if not isinstance(operand, Const | Var):
                operands[position] = named = library.variable("operand", call.type)
                before.append(Declare(named.symbol, operand, span))
        place, new = Index(target, build.ZERO, call.type), _next_value(call, old, operands)
        update: list[Stmt] = [Declare(old.symbol, place, span), Assign(place, new, span)]
        if space in (Space.GLOBAL, Space.ANY):
            if machine.device.has_address_spaces:
                kind = "_any" * (space is Space.ANY)
                load = library.call(f"load{kind}", target, result=call.type)
                update = [
                    Declare(old.symbol, load, span),
                    library.do(span, f"store{kind}", target, new),
                ]
            _, around = machine.lock(span)
            update = [*around.before, *update, *around.after]
            values.frame.has_lock = True
            remedy = (
                "leave its result unused and its buffer small, or gather in shared memory first"
            )
            values.remark("atomic-lock", machine.cost_of_lock, remedy, Severity.WARNING)
        return [*before, *update], old if is_used else None


def _next_value(call: Call, old: Expr, operands: Sequence[Expr]) -> Expr:
    operation, value = atomic_name(call).removeprefix("atomic"), operands[-1]
    zero, one = build.zero(old.type), Const(1, old.type)
    if operation in _OPERATORS:
        return build.binary(_OPERATORS[operation], old, value)
    if operation in ("Min", "Max"):
        return build.select(
            build.binary("<" if operation == "Min" else ">", value, old), value, old
        )
    if operation == "CAS":
        return build.select(build.binary("==", old, operands[0]), value, old)
    if operation == "Inc":
        return build.select(build.binary(">=", old, value), zero, build.binary("+", old, one))
    if operation == "Dec":
        wraps = build.binary("||", build.binary("==", old, zero), build.binary(">", old, value))
        return build.select(wraps, value, build.binary("-", old, one))
    assert operation == "Exch", operation
    return value
