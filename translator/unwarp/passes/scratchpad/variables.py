"""Makes a kernel reach all of global memory through its parameters.

__device__ int table[8]; ... table[i]   ->   kernel(..., int* table) ... table[i]
memcpy(to, from, n);                    ->   for (byte = 0; byte < n; ++byte) to[byte] = from[byte];
"""

from collections.abc import Mapping
from dataclasses import replace

from unwarp.ir import build, walk
from unwarp.ir.nodes import (
    Assign,
    Body,
    Call,
    Const,
    Declare,
    Evaluate,
    Expr,
    Index,
    Kernel,
    Label,
    Loop,
    Role,
    Scope,
    Stmt,
    Storage,
    Symbol,
    Var,
)
from unwarp.ir.types import BYTE, Array, Pointer, Space


def is_shared(root: object) -> bool:
    return isinstance(root, Symbol) and root.storage in (Storage.SHARED, Storage.DYNAMIC_SHARED)


def pass_variables(kernel: Kernel) -> tuple[Kernel, dict[Symbol, Symbol]]:
    """Also gives each new parameter's variable. The tables come after the others."""
    mentioned = dict.fromkeys(walk.mentioned_symbols(kernel.body))
    pointers = {
        symbol: Symbol(symbol.name, pointer_to_start(symbol), Storage.ARGUMENT)
        for storage in (Storage.GLOBAL, Storage.TABLE)
        for symbol in mentioned
        if symbol.storage is storage
    }

    def change(stmt: Stmt) -> list[Stmt]:
        stmt = walk.map_expressions(stmt, lambda expr: through_pointers(expr, pointers))
        return _byte_by_byte(stmt)

    body = walk.rewrite(kernel.body, change)
    passed = replace(kernel, parameters=(*kernel.parameters, *pointers.values()), body=body)
    return passed, {parameter: symbol for symbol, parameter in pointers.items()}


def pointer_to_start(symbol: Symbol, space: Space | None = None) -> Pointer:
    return Pointer(symbol.type.element if isinstance(symbol.type, Array) else symbol.type, space)


def through_pointers(expr: Expr, pointers: Mapping[Symbol, Symbol]) -> Expr:
    match expr:
        case Index(Var(symbol), position) if symbol in pointers and isinstance(symbol.type, Array):
            return Index(Var(pointers[symbol]), through_pointers(position, pointers), expr.type)
        case Var(symbol) if symbol in pointers:
            return build.dereference(build.cast(Var(pointers[symbol]), Pointer(symbol.type)))
    return walk.map_operands(expr, lambda operand: through_pointers(operand, pointers))


def _byte_by_byte(stmt: Stmt) -> list[Stmt]:
    call = next(reversed(walk.expressions(stmt)), None)
    if not isinstance(call, Call) or call.role is not Role.EFFECT:
        return [stmt]
    if call.callee.name not in ("memcpy", "memset"):
        return [stmt]
    span, is_copy = stmt.span, call.callee.name == "memcpy"
    first, second, size = call.arguments
    target = Var(build.temporary("target", Pointer(BYTE)))
    source = Var(build.temporary("source", Pointer(BYTE) if is_copy else BYTE))
    count, byte = (Var(build.temporary(name, size.type)) for name in ("bytes", "byte"))
    move = Assign(build.index(target, byte), build.index(source, byte) if is_copy else source, span)
    step = Assign(byte, build.binary("+", byte, Const(1, byte.type)), span)
    loop = Loop(Label("bytes"), build.binary("<", byte, count), (move,), (step,), span)
    result: Body = ()
    if not isinstance(stmt, Evaluate):
        result = (
            walk.map_expressions(stmt, lambda e: build.cast(target, e.type) if e is call else e),
        )
    return [
        Declare(target.symbol, build.cast(first, target.type), span),
        Declare(source.symbol, build.cast(second, source.type), span),
        Declare(count.symbol, size, span),
        Scope(Label("loop"), (Declare(byte.symbol, build.zero(byte.type), span), loop), span),
        *result,
    ]
