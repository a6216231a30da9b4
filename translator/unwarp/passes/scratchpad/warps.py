"""Gives a warp's lockstep to threads that run one after the other, by barriers.

v = shuffle(x, lane);   ->   offer(x); barrier; v = shuffle(lane); barrier;
volatile s[t] += s[u];  ->   barrier; value = s[t] + s[u]; barrier; s[t] = value; barrier;
"""

from dataclasses import replace

from unwarp.analysis.lockstep import splits_a_warp_operation
from unwarp.ir import build, walk
from unwarp.ir.nodes import (
    VOLATILE_ACCESS,
    Assign,
    Barrier,
    Body,
    Call,
    Const,
    Declare,
    Evaluate,
    Expr,
    If,
    Intrinsic,
    Jump,
    Loop,
    Purpose,
    Role,
    Stmt,
    Storage,
    Var,
)
from unwarp.ir.types import BOOL, FLOAT, UINT, VOID, Type, is_float
from unwarp.passes.scratchpad.library import WORD, pure, suffix
from unwarp.source.files import Span

EXCHANGE = "exchange"  # The signature of the calls that take the block's exchange and the rank.
_ALL_LANES = Const(0xFFFFFFFF, UINT, is_hexadecimal=True)
_SPLIT_WARP = (
    "error[warp-divergence]: lanes of one warp meet at warp operations in both arms of this "
    "branch, which only fibers on the CPU can do"
)


def order_warps(body: Body) -> Body:
    result: list[Stmt] = []
    volatile_at = None
    for stmt in body:
        span, call = stmt.span, stmt.call if isinstance(stmt, Evaluate) else None
        if isinstance(call, Call) and call.role is Role.LOCKSTEP:
            volatile_at = span if call.callee == VOLATILE_ACCESS else None
            if not (result and isinstance(result[-1], Barrier)):
                result.append(_barrier(span))
            continue
        stmt = _without_exchanges(stmt, result)
        if span == volatile_at and isinstance(stmt, Assign) and not _is_to_local(stmt):
            value = Var(build.temporary("stored", stmt.value.type))
            result += [Declare(value.symbol, stmt.value, span), _barrier(span)]
            result += [replace(stmt, value=value), _barrier(span)]
        else:
            result.append(walk.map_bodies(stmt, order_warps))
    return tuple(result)


def _barrier(span: Span) -> Stmt:
    return Barrier(span, purpose=Purpose.ORDER)


def _is_to_local(assignment: Assign) -> bool:
    root = walk.root_symbol(assignment.place)
    return root is not None and root.storage is Storage.LOCAL


def _without_exchanges(stmt: Stmt, before: list[Stmt]) -> Stmt:
    span = stmt.span
    if isinstance(stmt, If) and splits_a_warp_operation(stmt):
        stmt = _checked_for_split(stmt, before)
    if not any(isinstance(part, Call) and part.role is Role.WARP for part in walk.parts(stmt)):
        return stmt
    if isinstance(stmt, Loop):
        leave = If(build.negate(stmt.condition), (Jump(stmt.label, span),), (), span)
        return replace(stmt, condition=build.TRUE, body=(leave, *stmt.body))

    def hoist(expr: Expr) -> Expr:
        if not isinstance(expr, Call) or expr.role is not Role.WARP:
            return walk.map_operands(expr, hoist)
        members, *operands = expr.arguments or (_ALL_LANES,)
        is_all = isinstance(members, Call) and members.callee.name == "active_lanes"
        arguments = [_ALL_LANES if is_all else hoist(members), *map(hoist, operands)]
        return _exchange(expr.callee.name, arguments, expr.type, before, span)

    return walk.map_expressions(stmt, hoist)


def _checked_for_split(branch: If, before: list[Stmt]) -> If:
    span, taken = branch.span, Var(build.temporary("taken", BOOL))
    before.append(_without_exchanges(Declare(taken.symbol, branch.condition, span), before))
    agrees = _exchange("vote_uniform", [_ALL_LANES, taken], BOOL, before, span)
    before.append(If(build.negate(agrees), (build.fault(_SPLIT_WARP, span),), (), span))
    return replace(branch, condition=taken)


def _exchange(
    name: str, arguments: list[Expr], type_: Type, before: list[Stmt], span: Span
) -> Expr:
    members, *operands = arguments
    offered = _to_word(operands[0]) if operands else Const(0, WORD)
    gives_value = name.startswith(("shuffle", "reduce"))
    # Lanes that are not members of a shuffle give undefined values, so any will do.
    selectors = (
        [build.cast(e, UINT) for e in operands[1:]] if name.startswith("shuffle") else [members]
    )
    result = Var(build.temporary(name.partition("_")[0], WORD if gives_value else type_))
    before += [
        Evaluate(Call(Intrinsic("offer", Role.EFFECT, EXCHANGE), (offered,), VOID), span),
        _barrier(span),
        Declare(
            result.symbol,
            Call(Intrinsic(name, Role.EFFECT, EXCHANGE), tuple(selectors), result.type),
            span,
        ),
        _barrier(span),
    ]
    if gives_value and is_float(type_):
        bits = build.cast(result, UINT if type_ == FLOAT else WORD)
        return pure(f"{suffix(type_)}_of_bits", bits, result=type_)
    return build.cast(result, type_)


def _to_word(value: Expr) -> Expr:
    if is_float(value.type):
        return pure(f"bits_of_{suffix(value.type)}", value, result=WORD)
    return build.cast(value, WORD)
